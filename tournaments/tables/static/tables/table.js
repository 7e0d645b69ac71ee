// The table's buttons: choosing an amount, and getting a tap to the server exactly once.
const RETRY_MS = [300, 700, 1500, 3000];
const GIVE_UP_ON_REQUEST_MS = 6000;
const STREAM_LATE_MS = 1500;
const MESSAGE_MS = 7000;

const play = document.getElementById("play");
const part = play.querySelector("[data-live]");
const message = document.getElementById("table-message");
const afterPlay = document.querySelector(".after-play");
const find = (selector) => part.querySelector(selector);
const turn = () => find(".game").dataset.turn;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let latestTap, answeredTurn, messageTimer;

function say(sentence, lasting = false) {
  clearTimeout(messageTimer);
  message.textContent = sentence;
  if (sentence && !lasting) messageTimer = setTimeout(say, MESSAGE_MS, "");
}

// Taps

// Plain http has no randomUUID.
const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");

async function post(url, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), GIVE_UP_ON_REQUEST_MS);
  try {
    const headers = { "X-CSRFToken": play.dataset.csrf };
    const response = await fetch(url, { method: "POST", body, headers, signal: patience.signal });
    if (response.status >= 500) return null;
    const isOurs = response.headers.get("Content-Type") === "application/json";
    return isOurs ? await response.json() : { message: play.dataset.failed };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// Sends the same body, and so the same key, until it is answered or a later tap takes its place.
async function send(url, fields) {
  const body = (latestTap = new URLSearchParams(fields));
  say("");
  for (let attempt = 0; latestTap === body; attempt++) {
    const answer = await post(url, body);
    if (latestTap !== body) return;
    if (answer) return settle(answer);
    say(play.dataset.retrying, true);
    await sleep(RETRY_MS[Math.min(attempt, RETRY_MS.length - 1)]);
  }
}

function settle(answer) {
  say(answer.message || "");
  if (answer.message) answeredTurn = null;
  if (answer.html) Live.show(part, answer.version, answer.html);
  markBusy();
  setTimeout(() => Number(part.dataset.version) < answer.version && Live.reconnect(), STREAM_LATE_MS);
}

// live.js marks a button as unread until it has been in view long enough.
const isBusy = (button) => answeredTurn === turn() || button.hasAttribute("data-unread");

function markBusy() {
  for (const button of part.querySelectorAll("[data-move]")) button.setAttribute("aria-disabled", isBusy(button));
}

function makeMove(button) {
  if (isBusy(button)) return;
  answeredTurn = turn();
  markBusy();
  const amount = button.querySelector("[data-amount]")?.textContent ?? "";
  send(play.dataset.moveUrl, { move: button.dataset.move, amount, version: part.dataset.version, key: newKey() });
}

// The amount

const field = () => find(".picker [type=text]");
const stops = () => find(".picker").dataset.stops.split(" ").map(Number);
const typed = () => field().value.replace(/\s|,(?=\d{3}\b)/g, "");

function showAmount() {
  if (!field()) return;
  const slider = find(".picker [type=range]");
  slider.max = stops().length - 1;
  slider.value = Math.max(0, stops().filter((stop) => stop <= Number(typed())).length - 1);
  slider.setAttribute("aria-valuetext", typed());
  find("[data-amount]").textContent = typed();
}

function step(direction) {
  const now = Number(typed()) || 0;
  const ahead = direction > 0 ? stops() : stops().reverse();
  field().value = ahead.find((stop) => (stop - now) * direction > 0) ?? ahead[ahead.length - 1];
  showAmount();
}

part.addEventListener("input", ({ target }) => {
  if (target.type === "range") field().value = stops()[target.value];
  showAmount();
});

part.addEventListener("focusin", ({ target }) => target === field() && target.select());

part.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-move]")) makeMove(button);
  else if (button?.matches("[data-step]")) step(Number(button.dataset.step));
  else if (button?.matches("[data-back]")) send(play.dataset.backUrl, {});
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = { "+": 1, "=": 1, "-": -1 }[event.key];
  if (event.key === "Enter" && event.target.matches(".picker input")) {
    if (!event.repeat) makeMove(find("[data-amount]").closest("button"));
  } else if (event.target.matches("[type=text], textarea")) {
    return;
  } else if (direction && field()) {
    step(direction);
  } else if (/^[1-9]$/.test(event.key) && !event.repeat) {
    find(`[aria-keyshortcuts="${event.key}"]`)?.click();
  }
});

function refresh() {
  // The player was seated while watching this table. Loading the page is what opens a seat.
  if (find("[data-seat-free]")) Live.reload();
  // The way on from a closed table appears where the last move's button was.
  if (find(".is-closed")) setTimeout(() => (afterPlay.inert = false), Live.READ_MS);
  else afterPlay.inert = true;
  showAmount();
  markBusy();
}

// A table that opens, or is woken, under a finger is as new as a turn.
function holdButtons() {
  Live.holdButtons(part);
  refresh();
}

part.addEventListener("live:update", refresh);
document.addEventListener("DOMContentLoaded", holdButtons);
document.addEventListener("visibilitychange", () => document.hidden || holdButtons());
