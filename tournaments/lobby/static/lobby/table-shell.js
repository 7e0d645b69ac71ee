// A whole room opens its tables at once, so a waiting player fetches the table's page and files beforehand,
// and the stream then turns this page into that one. See docs/live.md.
const UNKNOWN_TABLE = "/tables/0/";
const STYLES = 'link[rel="stylesheet"]';

let fetchedUrl = "";

/** @param {Element} element */
const addressOf = (element) => element.getAttribute("href") ?? element.getAttribute("src") ?? "";

/**
 * @param {string} selector
 * @param {Document} page
 * @param {Document} other
 */
function onlyIn(selector, page, other) {
  const shared = Dom.all(selector, other).map(addressOf);
  return Dom.all(selector, page).filter((element) => !shared.includes(addressOf(element)));
}

/**
 * Loads a style sheet without applying it.
 * @param {HTMLElement} link
 */
function loadStyle(link) {
  const copy = Object.assign(document.createElement("link"), { rel: "stylesheet", media: "not all" });
  copy.setAttribute("href", addressOf(link));
  copy.dataset.ahead = "";
  return new Promise((onload, onerror) => document.head.append(Object.assign(copy, { onload, onerror })));
}

/**
 * Puts the shell in place of this page, and returns a function that starts its scripts.
 * @param {Document} shell
 * @param {string} url The table's.
 */
function showShell(shell, url) {
  const { dataset } = Dom.get("#play", shell);
  for (const [name, value] of Object.entries(dataset)) dataset[name] = value?.replace(UNKNOWN_TABLE, url);
  dataset.table = url.replace(/\D/g, "");
  Dom.input('[name="next"]', shell).value = url;
  const scripts = onlyIn("script[src]", shell, document).map(addressOf);
  for (const link of onlyIn(STYLES, document, shell)) link.remove();
  for (const link of Dom.all("[data-ahead]")) link.removeAttribute("media");
  Dom.get("noscript", shell).remove();
  document.head.append(Dom.get("#table-words", shell));
  document.body.replaceWith(shell.body);
  return async () => {
    // No page loads, so only this tells a screen reader where its user now is.
    Dom.get("#table-title").focus({ preventScroll: true });
    for (const script of scripts) await import(script);
  };
}

/** @param {HTMLElement} marker */
async function fetchShell(marker) {
  const response = await fetch(Dom.data(marker, "tableShell"));
  if (response.status !== 200 || response.redirected) return;
  const shell = new DOMParser().parseFromString(await response.text(), "text/html");
  // Safari has no `<link rel="prefetch">`.
  const scripts = onlyIn('script[src], link[rel="modulepreload"]', shell, document).map(addressOf);
  for (const file of [...scripts, Dom.data(marker, "faces")]) await (await fetch(file)).blob();
  await Promise.all(onlyIn(STYLES, shell, document).map(loadStyle));
  if (marker.dataset.tableShell === fetchedUrl) Live.expect(shell, (url) => showShell(shell, url));
}

function prepare() {
  const marker = Dom.find("[data-table-shell]");
  if (!marker || marker.dataset.tableShell === fetchedUrl) return;
  fetchedUrl = Dom.data(marker, "tableShell");
  // Without the shell, the table's page is loaded as any other.
  fetchShell(marker).catch(() => null);
}

prepare();
document.addEventListener("live:update", prepare);
