// Keeps every {% live %} part of a page up to date over one stream. See docs/live.md.
import { PolledSource } from "./polling.js";

const SILENCE_MS = 12000; // The server sends a heartbeat every four seconds.
const FIRST_BEAT_MS = 3000;
const KEEP_POLLING_MS = 600000;
const RETRY_MS = [300, 1000, 2000, 3000];
const OFFLINE_AFTER_MS = 1000;
const PRESSED_RETRY_MS = 50;
const MAX_DRIFT_MS = 1000;

/** @typedef {{key: string, version: number, html?: string, data?: object}} Frame */
/** @typedef {{url: string, title: string, html: Record<string, string>, was: string, key: string, token: string}} NextPage */
/** @typedef {(url: string) => () => Promise<void>} Swap Shows the page, and returns what starts its scripts. */

const root = document.documentElement;
const liveParts = () => Dom.all("[data-live]");
/** @type {WeakMap<HTMLElement, string>} */
const shownHtml = new WeakMap();
/** @type {WeakMap<HTMLElement, unknown>} */
const latestData = new WeakMap();
/** @type {EventSource | PolledSource | null} */
let source = null;
let silenceTimer = 0;
let retryTimer = 0;
let offlineTimer = 0;
let failures = 0;
let expired = false;
let navigating = false;
let shownPath = location.pathname;
/** @type {{page: Document, swap: Swap} | null} A page that was fetched ahead. */
let expected = null;
/** @type {{next: NextPage, frames: Frame[], timer: number} | null} Set from `next` until that page is shown. */
let turning = null;
let polling = Date.now() < Number(withStorage((storage) => storage.getItem("live:poll-until")));

export const Live = {
  offset: 0, // The server's time minus performance.now(), in milliseconds.
  now: () => performance.now() + Live.offset,
  show,
  /** @param {HTMLElement} part A part that a script draws. */
  data: (part) => latestData.get(part),
  reconnect: connect,
  expect,
  reload: () => navigate(() => location.reload()),
};
window.Live = Live;

/**
 * Starts a navigation unless one has begun, which it would cancel. The page that comes is up to date.
 * @param {() => void} start
 */
function navigate(start) {
  if (navigating) return;
  navigating = true;
  // The user may cancel the navigation.
  setTimeout(() => {
    navigating = false;
  }, SILENCE_MS);
  start();
}

/**
 * The browser may have storage switched off, and the page works without it.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function connect() {
  disconnect();
  const parts = liveParts();
  if (!parts.length || document.hidden || expired) return;
  const query = new URLSearchParams(parts.map((part) => ["t", Dom.data(part, "live")]));
  // Each poll may reach another process, which would not know that the stream had turned.
  for (const part of expected && !polling ? Dom.all("[data-live]", expected.page) : []) {
    query.append("n", Dom.data(part, "live"));
  }
  source = new (polling ? PolledSource : EventSource)(`${parts[0].dataset.stream}?${query}`);
  source.addEventListener("beat", (event) => event instanceof MessageEvent && onHeartbeat(event));
  source.addEventListener("frame", (event) => event instanceof MessageEvent && onFrame(event));
  source.addEventListener("next", (event) => event instanceof MessageEvent && onNext(event));
  source.addEventListener("end", onExpired);
  source.addEventListener("error", () => reconnectBy(false));
  root.toggleAttribute("data-polling", polling);
  silenceTimer = setTimeout(onSilence, polling ? SILENCE_MS : FIRST_BEAT_MS);
}

// A silent stream may be held back by a tunnel. If a poll is silent too, the network is at fault.
function onSilence() {
  reconnectBy(!polling);
}

/** @param {boolean} byPolling */
function reconnectBy(byPolling) {
  polling = byPolling;
  const until = polling ? Date.now() + KEEP_POLLING_MS : 0;
  withStorage((storage) => storage.setItem("live:poll-until", String(until)));
  reconnectLater();
}

function disconnect() {
  clearTimeout(silenceTimer);
  clearTimeout(retryTimer);
  clearTimeout(turning?.timer);
  turning = null;
  source?.close();
  source = null;
  root.removeAttribute("data-connected");
}

function markConnected() {
  failures = 0;
  clearTimeout(silenceTimer);
  clearTimeout(offlineTimer);
  offlineTimer = 0;
  silenceTimer = setTimeout(onSilence, SILENCE_MS);
  root.removeAttribute("data-offline");
  root.setAttribute("data-connected", "");
}

function reconnectLater() {
  disconnect();
  offlineTimer ||= setTimeout(() => root.setAttribute("data-offline", ""), OFFLINE_AFTER_MS);
  // The wait is random, so that a room of phones does not reconnect in the same instant.
  const wait = RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)];
  retryTimer = setTimeout(connect, wait * (0.5 + Math.random()));
}

/** @param {MessageEvent<string>} event */
function onHeartbeat(event) {
  /** @type {{now: number}} */
  const { now } = JSON.parse(event.data);
  Live.offset = now - performance.now();
  // A version may be a time in microseconds. If it is in the future, the server's clock was set back,
  // and keeping it would make every new frame look old.
  let mostAhead = 0;
  for (const part of liveParts()) {
    const ahead = Number(part.dataset.version) / 1000 - now;
    if (ahead > 1) part.dataset.version = "0";
    mostAhead = Math.max(mostAhead, ahead);
  }
  markConnected();
  // A frame may have been ignored meanwhile, and only a new stream sends it again.
  if (mostAhead > MAX_DRIFT_MS) connect();
}

/** @param {MessageEvent<string>} event */
function onFrame(event) {
  /** @type {Frame} */
  const frame = JSON.parse(event.data);
  markConnected();
  if (!turning) return showInParts(frame);
  turning.frames.push(frame);
  if (frame.key === turning.next.key) showNextPage();
}

/** @param {Frame} frame */
function showInParts(frame) {
  for (const part of liveParts()) {
    if (part.dataset.liveKey === frame.key) show(part, frame.version, frame.data ?? frame.html ?? "");
  }
}

/**
 * Lets the stream turn to a page that was fetched ahead.
 * @param {Document} page
 * @param {Swap} swap
 */
function expect(page, swap) {
  expected = { page, swap };
  if (!polling) connect();
}

/**
 * The stream now serves the next page. This one stays in view until the awaited part's first frame.
 * @param {MessageEvent<string>} event
 */
function onNext(event) {
  turning = { next: JSON.parse(event.data), frames: [], timer: setTimeout(connect, SILENCE_MS) };
}

function showNextPage() {
  if (!turning || !expected || navigating) return;
  const [{ next, frames, timer }, { page, swap }] = [turning, expected];
  clearTimeout(timer);
  [turning, expected] = [null, null];
  history.pushState(null, "", next.url);
  shownPath = location.pathname;
  withStorage((storage) => storage.setItem("live:arrived", location.href));
  document.title = next.title;
  for (const [id, html] of Object.entries(next.html)) Dom.get(`#${id}`, page).innerHTML = html;
  Object.assign(Dom.get(`[data-live-key="${next.was}"]`, page).dataset, {
    live: next.token,
    liveKey: next.key,
  });
  const start = swap(next.url);
  scrollTo({ top: 0, behavior: "instant" });
  frames.forEach(showInParts);
  start().catch(Live.reload);
}

// The page's tokens have expired. Reloading gets new ones, or the sign-in page.
function onExpired() {
  expired = true;
  disconnect();
  root.setAttribute("data-offline", "");
  const reloadedAt = Number(withStorage((storage) => storage.getItem("live:reloaded")));
  withStorage((storage) => storage.setItem("live:reloaded", String(Date.now())));
  setTimeout(Live.reload, Math.abs(Date.now() - reloadedAt) < SILENCE_MS ? SILENCE_MS : 0);
}

/**
 * Replaces a part's content, or hands data to the script that draws it, unless it shows a later version.
 * @param {HTMLElement} part
 * @param {number} version
 * @param {string | object} frame HTML or data.
 */
function show(part, version, frame) {
  if (version < Number(part.dataset.version)) return;
  // Replacing a button while it is being pressed would lose the tap.
  if (TapGuard.isPressed(part)) {
    setTimeout(() => show(part, version, frame), PRESSED_RETRY_MS);
    return;
  }
  part.dataset.version = String(version);
  if (typeof frame !== "string") {
    latestData.set(part, frame);
    part.dispatchEvent(new CustomEvent("live:data", { bubbles: true, detail: { part, data: frame } }));
    return;
  }
  const next = document.createElement("template");
  next.innerHTML = frame;
  if (next.innerHTML === shownHtml.get(part)) return;
  shownHtml.set(part, next.innerHTML);
  const { content } = next;
  part.dispatchEvent(new CustomEvent("live:replace", { bubbles: true, detail: { part, content } }));
  part.replaceChildren(content);
  followRedirect(part);
  part.dispatchEvent(new CustomEvent("live:update", { bubbles: true, detail: { part, version } }));
}

/**
 * Goes to the address in the part's `data-go`. After it has arrived there once it does not go again,
 * so that a player can leave their table to look at the standings.
 * @param {HTMLElement} part
 */
function followRedirect(part) {
  const address = Dom.find("[data-go]", part)?.dataset.go;
  if (!address) return;
  const url = new URL(address, location.href);
  if (url.origin !== location.origin) return;
  if (url.pathname === location.pathname) {
    withStorage((storage) => storage.setItem("live:arrived", url.href));
  } else if (withStorage((storage) => storage.getItem("live:arrived")) !== url.href) {
    navigate(() => location.assign(url));
  }
}

for (const part of liveParts()) {
  Live.offset = Number(part.dataset.now) - performance.now();
  shownHtml.set(part, part.innerHTML);
  const firstFrame = Dom.find(':scope > script[type="application/json"]', part);
  if (firstFrame) latestData.set(part, JSON.parse(firstFrame.textContent));
}
connect();
liveParts().forEach(followRedirect);
// Browsers allow six connections to a host, so a hidden page closes its own.
document.addEventListener("visibilitychange", connect);
addEventListener("pageshow", (event) => event.persisted && connect());
// Back from a page that the stream turned to changes only the address.
addEventListener("popstate", () => location.pathname === shownPath || location.reload());
addEventListener("pagehide", disconnect);
addEventListener("online", connect);
addEventListener("offline", () => source && reconnectLater());
