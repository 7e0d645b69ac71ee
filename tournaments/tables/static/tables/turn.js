// Showing whose turn it is: the clock, the chime and the buzz, and words for a screen reader.
const SHORT_SECONDS = 5;
const OWN_TAP_MS = 1000;

const part = document.querySelector("#play [data-live]");
const soundButton = document.getElementById("sound");
const find = (selector) => part.querySelector(selector);
const title = document.title;

let audio, calledTurn, warnedTurn, cardsSeen;
let touchedAt = -Infinity;
let toldBefore = [];

// Sound

const soundIsOn = () => soundButton?.getAttribute("aria-pressed") === "true";

// Storage may be switched off; the choice then lasts as long as the page.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function call(notes, buzz) {
  if (!audio) return; // Browsers allow neither sound nor buzz before the first touch.
  navigator.vibrate?.(buzz);
  if (!soundIsOn()) return;
  audio.resume();
  notes.forEach((pitch, place) => {
    const at = audio.currentTime + place * 0.13;
    const tone = new OscillatorNode(audio, { frequency: pitch, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.35, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 0.45);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.45);
  });
}

function touched(event) {
  if (navigator.userActivation?.hasBeenActive === false) return;
  if (event.type === "click" && event.target.closest("[data-move]")) touchedAt = performance.now();
  (audio ||= new AudioContext()).resume();
}

if (soundButton) {
  for (const type of ["click", "keydown"]) addEventListener(type, touched, true);
  // A page that was reached by a tap may sound at once.
  if (navigator.userActivation?.hasBeenActive) audio = new AudioContext();
  soundButton.setAttribute("aria-pressed", withStorage((storage) => storage.getItem("table:sound")) !== "off");
  soundButton.addEventListener("click", () => {
    soundButton.setAttribute("aria-pressed", !soundIsOn());
    withStorage((storage) => storage.setItem("table:sound", soundIsOn() ? "on" : "off"));
    call([660, 880], 60);
  });
}

// The clock. It goes by the server's time, since a phone's may be wrong.

function minutes(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function tick() {
  const clock = find(".clock");
  if (!clock) return;
  const [turnEnds, deadline] = [Number(clock.dataset.turnEnds), Number(clock.dataset.deadline)];
  const [now, reserve] = [Live.now(), deadline - turnEnds];
  const onReserve = reserve > 0 && now >= turnEnds;
  const whole = onReserve ? reserve : clock.dataset.seconds * 1000;
  const left = Math.min(whole, Math.max(0, (onReserve ? deadline : turnEnds) - now));
  clock.querySelector("b").textContent = minutes(left);
  clock.querySelector(".clock-reserve").hidden = !reserve;
  clock.querySelector(".clock-reserve span").textContent = minutes(reserve);
  clock.classList.toggle("on-reserve", onReserve);
  clock.classList.toggle("is-short", left <= SHORT_SECONDS * 1000);
  find(".seat.is-to-act")?.style.setProperty("--time-left", left / whole);
  if (deadline - now <= SHORT_SECONDS * 1000 && find(".is-my-turn") && warnedTurn !== calledTurn) {
    warnedTurn = calledTurn;
    call([880, 880, 880], [80, 60, 80, 60, 80]);
  }
}

// Each new frame

function dealNewCards() {
  const seen = new Set();
  for (const seat of part.querySelectorAll(".seat")) {
    seat.querySelectorAll(".playing-card").forEach((card, place) => {
      const name = [find(".game").dataset.hand, seat.dataset.seat, place, card.dataset.card].join();
      seen.add(name);
      if (cardsSeen && !cardsSeen.has(name)) card.classList.add("is-new");
    });
  }
  cardsSeen = seen;
}

function announce() {
  const prompt = find(".dock-prompt").textContent.trim();
  const told = [...part.querySelectorAll(".game-notice, .dock-elsewhere p")].map((line) => line.textContent);
  const news = [...told.filter((line) => !toldBefore.includes(line)), find(".dock-news")?.textContent, prompt].join(" ");
  toldBefore = told;
  const status = document.getElementById("table-news");
  if (status.textContent !== news) status.textContent = news;
  const mine = find(".is-my-turn");
  document.title = mine ? `● ${prompt} · ${title}` : title;
  if (!mine || calledTurn === find(".game").dataset.turn) return;
  calledTurn = find(".game").dataset.turn;
  // A turn that simply goes on after the player's own move needs no chime.
  if (performance.now() - touchedAt > OWN_TAP_MS) call([660, 880], [120, 60, 120]);
  if (document.activeElement === document.body) mine.focus({ preventScroll: true });
}

function refresh() {
  dealNewCards();
  announce();
  tick();
}

part.addEventListener("live:update", refresh);
// live.js sets the server's time when the document is ready.
document.addEventListener("DOMContentLoaded", refresh);
setInterval(tick, 200);
