// The table's buttons: each tap reaches the server exactly once, even over a bad connection.
const RETRY_MS = [300, 700, 1500, 3000];
const REQUEST_TIMEOUT_MS = 6000;
const STREAM_LATE_MS = 1500;
const MESSAGE_MS = 7000;

/** @typedef {{message?: string, html?: string, version?: number}} Answer */

const play = Dom.get("#play");
const part = Dom.get("[data-live]", play);
const message = Dom.get("#table-message");
const afterPlay = Dom.find(".after-play");
const currentTurn = () => Dom.get(".game", part).dataset.turn;

/** @type {URLSearchParams | null} */
let latestRequest = null;
/** @type {string | null | undefined} */
let answeredTurn;
let messageTimer = 0;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// crypto.randomUUID needs https, and a club's Wi-Fi has plain http.
const newIdempotencyKey = () =>
  [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(36)).join("-");

/** @param {string} text */
function showMessage(text, { sticky = false } = {}) {
  clearTimeout(messageTimer);
  message.textContent = text;
  if (text && !sticky) messageTimer = setTimeout(() => showMessage(""), MESSAGE_MS);
}

/**
 * @param {string} url
 * @param {URLSearchParams} body
 * @returns {Promise<Answer | null>} Null if the request should be tried again.
 */
async function post(url, body) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), REQUEST_TIMEOUT_MS);
  try {
    const headers = { "X-CSRFToken": Dom.data(play, "csrf") };
    const response = await fetch(url, { method: "POST", body, headers, signal: controller.signal });
    if (response.status >= 500) return null;
    const isJson = response.headers.get("Content-Type") === "application/json";
    return isJson ? await response.json() : { message: play.dataset.failed };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Repeats the same request, with the same key, until it is answered or a later tap replaces it.
 * @param {string} url
 * @param {Record<string, string>} fields
 */
async function send(url, fields) {
  const body = new URLSearchParams(fields);
  latestRequest = body;
  showMessage("");
  for (let attempt = 0; latestRequest === body; attempt++) {
    const answer = await post(url, body);
    if (latestRequest !== body) return;
    if (answer) return showAnswer(answer);
    showMessage(Dom.data(play, "retrying"), { sticky: true });
    await sleep(RETRY_MS[Math.min(attempt, RETRY_MS.length - 1)]);
  }
}

/** @param {Answer} answer */
function showAnswer({ message: refusal, html, version = 0 }) {
  showMessage(refusal || "");
  if (refusal) answeredTurn = null;
  if (html) Live.show(part, version, html);
  markDisabledMoves();
  // If the stream has not brought this version by then, it has stalled.
  setTimeout(() => Number(part.dataset.version) < version && Live.reconnect(), STREAM_LATE_MS);
}

/**
 * tap-guard.js sets `data-unread` on a button that has only just appeared.
 * @param {HTMLElement} button
 */
const isDisabled = (button) => answeredTurn === currentTurn() || button.hasAttribute("data-unread");

function markDisabledMoves() {
  for (const button of Dom.all("[data-move]", part)) {
    button.setAttribute("aria-disabled", String(isDisabled(button)));
  }
}

/** @param {HTMLElement} button */
function makeMove(button) {
  if (isDisabled(button)) return;
  answeredTurn = currentTurn();
  markDisabledMoves();
  send(Dom.data(play, "moveUrl"), {
    move: Dom.data(button, "move"),
    amount: Dom.find("[data-amount]", button)?.textContent ?? "",
    version: Dom.data(part, "version"),
    key: newIdempotencyKey(),
  });
}

function onUpdate() {
  // The player was seated while watching this table, and must load the page again to take the seat.
  if (Dom.find("[data-seat-free]", part)) Live.reload();
  // When the table closes, the link to the standings appears where the last move's button was.
  if (!Dom.find(".is-closed", part)) afterPlay?.setAttribute("inert", "");
  else setTimeout(() => afterPlay?.removeAttribute("inert"), TapGuard.READ_MS);
  markDisabledMoves();
}

// A finger may already be on its way down when the page opens or comes back into view.
function onShown() {
  TapGuard.restart(part);
  onUpdate();
}

part.addEventListener("click", ({ target }) => {
  const button = Dom.closest(target, "button");
  if (button?.matches("[data-move]")) makeMove(button);
  else if (button?.matches("[data-back]")) send(Dom.data(play, "backUrl"), {});
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key === "Enter" && Dom.closest(event.target, ".picker input")) {
    makeMove(Dom.as(Dom.get("[data-amount]", part).closest("button"), HTMLElement));
  } else if (/^[1-9]$/.test(event.key) && !Dom.closest(event.target, "[type=text], textarea")) {
    Dom.find(`[aria-keyshortcuts="${event.key}"]`, part)?.click();
  }
});
part.addEventListener("live:update", onUpdate);
document.addEventListener("DOMContentLoaded", onShown);
document.addEventListener("visibilitychange", () => document.hidden || onShown());
