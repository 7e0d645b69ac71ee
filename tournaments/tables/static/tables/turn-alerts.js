// Tells the player that it is their turn: by sound, by vibration, in the tab's title and to a screen reader.
import { playAlert } from "./sound.js";

const OWN_MOVE_MS = 1000;

const part = Dom.get("#play [data-live]");
const pageTitle = document.title;

/** @type {string | undefined} */
let alertedTurn;
/** @type {string | undefined} */
let warnedTurn;
/** @type {string[]} */
let previousNotices = [];
let movedAt = -Infinity;

/** @param {string} prompt */
function updateScreenReader(prompt) {
  const notices = Dom.all(
    ".game-notice, .dock-elsewhere p, .moment h2, .moment-text, .dock-hint, .ahead-dropped",
    part,
  ).map((line) => line.textContent);
  const newNotices = notices.filter((notice) => !previousNotices.includes(notice));
  previousNotices = notices;
  const text = [...newNotices, Dom.find(".dock-news", part)?.textContent, prompt].join(" ");
  const status = Dom.get("#table-news");
  if (status.textContent !== text) status.textContent = text;
}

function announceTurn() {
  const prompt = Dom.get(".dock-prompt", part).textContent.trim();
  updateScreenReader(prompt);
  const ownDock = Dom.find(".is-my-turn", part);
  document.title = ownDock ? `● ${prompt} · ${pageTitle}` : pageTitle;
  const { turn } = Dom.get(".game", part).dataset;
  if (!ownDock || alertedTurn === turn) return;
  alertedTurn = turn;
  // A player who has just moved and moves again, or who chose ahead, needs no alert.
  const isAnswered = Dom.find("[data-chosen-ahead]", part);
  if (performance.now() - movedAt > OWN_MOVE_MS && !isAnswered) playAlert("turn");
  if (document.activeElement?.matches("body, #table-title")) ownDock.focus({ preventScroll: true });
}

part.addEventListener("click", ({ target }) => {
  if (Dom.closest(target, "[data-move]")) movedAt = performance.now();
});
part.addEventListener("table:time-short", () => {
  if (!Dom.find(".is-my-turn", part) || warnedTurn === alertedTurn) return;
  warnedTurn = alertedTurn;
  playAlert("short");
});
part.addEventListener("live:update", announceTurn);
