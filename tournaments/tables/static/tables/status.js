// What surrounds the felt: the strip above it, the dock under it, and the list of moves beside it.
import { Company, Faces } from "./company.js";
import { Controls, MoveAhead, useMoveAhead } from "./controls.js";
import { fetchHint, part, play, sendAside, sendBack } from "./requests.js";
import { html, useEffect, useLayoutEffect, useState } from "./vendor/preact.js";
import { classes, t } from "./words.js";
import "./layout.js";

const SHORT_MS = 5000;
const TICK_MS = 200;
const MAX_STORY_LINES = 12;

/** @typedef {import("./frame").Frame} Frame */

/** @param {number} ms */
function formatTime(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {string[]} lines */
const sentences = (lines) => lines.map((line) => html`<span>${line}</span>${" "}`);

/** @param {Frame} props */
export function Strip({ table }) {
  const { number, total, round_ends } = table;
  return html`<p class="game-strip">
      ${number > 0 && html`<b>${total ? t("hand_of", { number, total }) : t("hand", { number })}</b>`}${" "}
      ${
        table.is_last
          ? html`<b>${t("last_of_round")}</b>`
          : round_ends && html`<span>${t("round_ends")} <b data-countdown=${round_ends} /></span>`
      }${" "}
      <span>${table.reason}</span>
    </p>
    ${table.notices.map((notice) => html`<p class="game-notice">${notice}</p>`)}`;
}

/**
 * The turn's clock. It uses the server's time, since a phone's may be wrong.
 * @param {{clock: import("./frame").Clock}} props
 */
function Clock({ clock: { turn_ends, deadline, seconds } }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const [now, reserve] = [Live.now(), deadline - turn_ends];
  const onReserve = reserve > 0 && now >= turn_ends;
  const total = onReserve ? reserve : seconds * 1000;
  const left = Math.min(total, Math.max(0, (onReserve ? deadline : turn_ends) - now));
  useLayoutEffect(() => {
    Dom.find(".seat.is-to-act", part)?.style.setProperty("--time-left", String(left / total));
    if (deadline - now <= SHORT_MS) part.dispatchEvent(new Event("table:time-short"));
  });
  const state = { "on-reserve": onReserve, "is-short": left <= SHORT_MS };
  return html`<p class=${classes("clock", state)} role="timer" data-deadline=${deadline}>
    <span class="clock-reserve" hidden=${!reserve}>${t("reserve")} <span>${formatTime(reserve)}</span></span>
    <b>${formatTime(left)}</b>
  </p>`;
}

/** @param {Frame} frame */
function prompt({ table, you }) {
  const toAct = table.felt.seats.find(({ seat }) => seat === table.felt.to_act);
  if (you?.offers.length) return t("your_turn");
  if (table.playing) return table.playing;
  if (table.closed) return t("closed");
  if (table.paused) return t("paused");
  if (toAct) return t("to_move", { to_act: toAct.name });
  if (table.real_cards) return t("real_cards");
  if (table.deserted) return t("deserted");
  if (!table.last && !table.next_deal) return t("waiting");
  return t(table.last ? "hand_over" : "about_to_deal");
}

/** @param {Frame} props */
function News({ table: { felt, last, playing } }) {
  if (felt.to_act !== null || playing)
    return html`<p class="dock-news">${felt.events[felt.events.length - 1]?.text}</p>`;
  return last && html`<p class="dock-news is-result">${sentences(last.result)}</p>`;
}

/**
 * What the player should know about their own seat.
 * @param {{table: import("./frame").Table, you: import("./frame").You}} props
 */
function SeatNote({ table, you }) {
  if (you.device === "free") return html`<p class="dock-away" data-seat-free>${t("opening_seat")}</p>`;
  if (you.device !== "here") {
    return html`<div class="dock-away dock-elsewhere" key="elsewhere">
      <p><b>${t(you.device === "taken" ? "seat_taken" : "seat_elsewhere")}</b> ${t("cards_elsewhere")}</p>
      <button class="btn btn-brass btn-large" type="button" id="take-over" data-back onClick=${sendBack}>${t("play_here")}</button>
    </div>`;
  }
  if (you.away) {
    return html`<div class="dock-away" key="away">
      <p>${t("you_are_away")}</p>
      <button class="btn btn-brass btn-large" type="button" id="back" data-back onClick=${sendBack}>${t("back")}</button>
    </div>`;
  }
  if (you.offers.length) return null;
  if (you.timed_out) return html`<p class="dock-away">${t("timed_out")}</p>`;
  if (!table.last || table.felt.to_act === null) return null;
  return html`<p class="dock-last"><b>${t("last_hand")}:</b> ${sentences(table.last.result)}</p>`;
}

/** What the server says to someone with no hand to play, as HTML. See lobby/moments.py. */
function useMoment() {
  const source = Dom.get("#moment");
  const read = () => /** @type {{html: string} | undefined} */ (Live.data(source))?.html ?? "";
  const [moment, setMoment] = useState(read);
  useLayoutEffect(() => source.addEventListener("live:data", () => setMoment(read())), []);
  return moment;
}

/** @param {number} turn */
function useHint(turn) {
  const [given, setGiven] = useState({ turn: -1, hint: /** @type {import("./frame").Hint | null} */ (null) });
  const ask = async () => setGiven({ turn, hint: await fetchHint() });
  return { hint: given.turn === turn ? given.hint : null, ask };
}

/** @param {Frame} props */
export function Dock({ table, you }) {
  const isMyTurn = Boolean(you?.offers.length);
  const seat = table.felt.seats.find((one) => one.seat === you?.seat);
  const ahead = useMoveAhead({ table, you });
  const { hint, ask } = useHint(table.turn);
  const [panel, setPanel] = useState("");
  if (panel && isMyTurn) setPanel("");
  const company = !isMyTurn && seat?.face && panel;
  // The moment comes by a slower feed, and may still be that of before the deal.
  const isPlaying =
    isMyTurn || table.playing || (table.felt.to_act !== null && Boolean(you?.own?.cards.length));
  const told = useMoment();
  const moment = isPlaying || company ? "" : told;
  // These change the dock with no frame of the table's.
  useLayoutEffect(() => {
    const detail = { part, version: Number(part.dataset.version) };
    if (part.querySelector(".game"))
      part.dispatchEvent(new CustomEvent("live:update", { bubbles: true, detail }));
  }, [moment, hint, company, ahead.isDropped]);

  /** @type {typeof sendAside} */
  function sendAndClose(url, fields) {
    setPanel("");
    return sendAside(url, fields);
  }
  const state = {
    "is-my-turn": isMyTurn,
    "is-closed": table.closed,
    "is-paused": table.paused,
    "has-moment": moment,
  };
  return html`<div class=${classes("dock", state)} id="dock" tabindex="-1">
    <div class="dock-head">
      <p class="dock-prompt">${moment && table.closed && table.last ? t("last_hand") : prompt({ table, you })}</p>
      ${table.clock && html`<${Clock} clock=${table.clock} />`}
      ${
        isMyTurn
          ? play.dataset.hintUrl &&
            html`<button key="hint" class="btn btn-leave" type="button" id="hint" onClick=${ask}>${t("hint")}</button>`
          : seat?.face &&
            html`<button key="company" class="btn btn-leave" type="button" id="company" aria-label=${t("company")}
              aria-expanded=${Boolean(company)} onClick=${() => setPanel(company ? "" : "reactions")}>
              <svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="9.5" /><path d="M8 14q4 5 8 0M9 9v1m6-1v1" /></svg>
            </button>`
      }
    </div>
    ${
      company
        ? html`<${company === "faces" ? Faces : Company} seat=${seat} onSend=${sendAndClose} onFaces=${() => setPanel("faces")} />`
        : html`
      ${hint ? html`<p class="dock-hint">${hint.reason}</p>` : html`<${News} table=${table} you=${you} />`}
      ${isMyTurn && ahead.isDropped && html`<p class="visually-hidden ahead-dropped">${t("ahead_dropped")}</p>`}
      ${moment ? html`<div class="dock-moment" dangerouslySetInnerHTML=${{ __html: moment }} />` : you?.device && html`<${SeatNote} table=${table} you=${you} />`}
      ${isMyTurn ? html`<${Controls} table=${table} you=${you} ahead=${ahead} hint=${hint} />` : html`<${MoveAhead} ahead=${ahead} />`}`
    }
  </div>`;
}

/** @param {Frame} props */
export function Aside({ table: { felt, last } }) {
  if (!felt.events.length) return null;
  const story = felt.events.slice(-MAX_STORY_LINES).reverse();
  return html`<div class="game-aside">
    ${last && felt.to_act !== null && html`<h2>${t("last_hand")}</h2><p>${sentences(last.result)}</p>`}
    ${
      last &&
      html`<p class="game-links">
        <a href=${Dom.data(play, "handUrl").replace("/0/", `/${last.id}/`)}>${t("replay_last")}</a>${" "}
        <a href=${Dom.data(play, "checkUrl").replace("/0/", `/${last.id}/`)}>${t("check_deal")}</a>${" "}
        <a href=${play.dataset.handsUrl}>${t("all_hands")}</a>
      </p>`
    }
    <h2>${t("latest_moves")}</h2>
    <ol class="game-story">${story.map(({ n, text }) => html`<li key=${n}>${text}</li>`)}</ol>
  </div>`;
}
