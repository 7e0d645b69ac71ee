// Keeps every {% live %} part of a page up to date over one stream. See docs/live.md.
(() => {
  "use strict";
  const SILENCE_MS = 12000; // The server beats every five seconds.
  const RETRY_MS = [300, 1000, 2000, 3000];
  const OFFLINE_AFTER_MS = 1000;
  const PRESS_MS = 700;
  const READ_MS = 700; // A new button takes no tap until it has been in view for this long.
  const BUTTONS = "button, a.btn";
  const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

  const root = document.documentElement;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const shown = new WeakMap();
  const buttonsSince = new WeakMap(); // For each part: when each of its buttons, by meaning, came into view.
  const meanings = new WeakMap();
  let source, silenceTimer, retryTimer, offlineTimer, pressed;
  let failures = 0;
  let ended = false;
  let leaving = false;

  const Live = (window.Live = {
    offset: 0, // The server's clock minus the page's own, which nobody can set, in milliseconds.
    now: () => performance.now() + Live.offset,
    show,
    reconnect: connect,
    reload: () => leaving || location.reload(), // A reload would cancel a trip that has begun.
    holdButtons,
    READ_MS,
  });

  // Storage may be switched off; both of its uses can do without.
  function withStorage(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  }

  const recall = (key) => withStorage((storage) => storage.getItem(key));
  const remember = (key, value) => withStorage((storage) => storage.setItem(key, value));

  // The stream

  function connect() {
    disconnect();
    const parts = all("[data-live]");
    if (!parts.length || document.hidden || ended) return;
    const query = new URLSearchParams(parts.map((part) => ["t", part.dataset.live]));
    source = new EventSource(`${parts[0].dataset.stream}?${query}`);
    source.addEventListener("beat", (event) => {
      const { now } = JSON.parse(event.data);
      Live.offset = now - performance.now();
      // A version may be a time in microseconds. One that lies ahead is from before the clock was set back.
      for (const part of all("[data-live]")) if (part.dataset.version / 1000 > now + 1) part.dataset.version = 0;
      heard();
    });
    source.addEventListener("frame", (event) => {
      const frame = JSON.parse(event.data);
      heard();
      for (const part of all("[data-live]")) {
        if (part.dataset.liveKey === frame.key) show(part, frame.version, frame.html);
      }
    });
    source.addEventListener("end", loadAgain);
    source.addEventListener("error", lost);
    silenceTimer = setTimeout(lost, SILENCE_MS);
  }

  function disconnect() {
    clearTimeout(silenceTimer);
    clearTimeout(retryTimer);
    if (source) source.close();
    source = null;
    root.removeAttribute("data-connected");
  }

  function heard() {
    failures = 0;
    clearTimeout(silenceTimer);
    clearTimeout(offlineTimer);
    offlineTimer = null;
    silenceTimer = setTimeout(lost, SILENCE_MS);
    root.removeAttribute("data-offline");
    root.setAttribute("data-connected", "");
  }

  function lost() {
    disconnect();
    offlineTimer ||= setTimeout(() => root.setAttribute("data-offline", ""), OFFLINE_AFTER_MS);
    // A roomful of phones should not all come back in the same instant.
    const wait = RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)];
    retryTimer = setTimeout(connect, wait * (0.5 + Math.random()));
  }

  // The page's tokens are no longer good. Loading it again gets new ones, or the sign-in page.
  function loadAgain() {
    ended = true;
    disconnect();
    root.setAttribute("data-offline", "");
    const justDid = Math.abs(Date.now() - Number(recall("live:reloaded"))) < SILENCE_MS;
    remember("live:reloaded", Date.now());
    setTimeout(Live.reload, justDid ? SILENCE_MS : 0);
  }

  // Showing a frame

  function show(part, version, html) {
    if (version < Number(part.dataset.version)) return;
    // Replacing a button under a finger would swallow the tap.
    if (pressed && part.contains(pressed.target) && performance.now() - pressed.at < PRESS_MS) {
      setTimeout(show, 50, part, version, html);
      return;
    }
    part.dataset.version = version;
    const next = document.createElement("template");
    next.innerHTML = html;
    if (next.innerHTML === shown.get(part)) return;
    shown.set(part, next.innerHTML);
    part.dispatchEvent(new CustomEvent("live:replace", { bubbles: true, detail: { content: next.content } }));
    const restore = noteState(part);
    part.replaceChildren(next.content);
    restore();
    tick();
    noteButtons(part, performance.now());
    follow(part);
    part.dispatchEvent(new CustomEvent("live:update", { bubbles: true, detail: { version } }));
  }

  // A tap meant for one button must not land on another that has just taken its place.

  function noteButtons(part, now) {
    const [before, since] = [buttonsSince.get(part), new Map()];
    for (const button of all(BUTTONS, part)) {
      const traits = ["id", "name", "value", "href", "formaction"].map((name) => button.getAttribute(name));
      const meaning = [...traits, button.form?.getAttribute("action"), button.textContent.trim()].join("|");
      meanings.set(button, meaning);
      since.set(meaning, before?.get(meaning) ?? now);
    }
    buttonsSince.set(part, since);
    markUnread(part);
  }

  // Treats all of a part's buttons as new.
  function holdButtons(part) {
    const since = buttonsSince.get(part);
    for (const meaning of since.keys()) since.set(meaning, performance.now());
    markUnread(part);
  }

  function markUnread(part) {
    const waits = [];
    for (const button of all(BUTTONS, part)) {
      const wait = buttonsSince.get(part).get(meanings.get(button)) + READ_MS - performance.now();
      if (wait > 0) waits.push(wait);
      if (wait > 0 === button.hasAttribute("data-unread")) continue;
      if (button.toggleAttribute("data-unread")) button.setAttribute("aria-disabled", "true");
      else button.removeAttribute("aria-disabled");
    }
    if (waits.length) setTimeout(markUnread, Math.min(...waits) + 1, part);
  }

  // A finger that came down too early does not count, however late it is lifted.
  function takeClick(event) {
    const early = event.target.closest("[data-unread]") || (event.detail > 0 && pressed?.early);
    pressed = null;
    if (!early || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function notePress({ target }) {
    pressed = { target, at: performance.now(), early: Boolean(target.closest("[data-unread]")) };
  }

  // Names each match so that its counterpart can be found in the next frame.
  function named(selector, part) {
    const found = new Map();
    for (const element of all(selector, part)) {
      const isChoice = element.matches("button, [type=radio], [type=checkbox]");
      const traits = [
        element.tagName,
        element.form?.getAttribute("action"),
        element.getAttribute("name") || element.getAttribute("href"),
        isChoice && element.value,
      ];
      let name = element.getAttribute("id") || traits.join("|");
      while (found.has(name)) name += "+";
      found.set(name, element);
    }
    return found;
  }

  function wasEdited(field) {
    if (field.matches("[type=hidden], [type=file]")) return false;
    if (field.matches("[type=radio], [type=checkbox]")) return field.checked !== field.defaultChecked;
    if (!field.options) return field.value !== field.defaultValue;
    return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  }

  // Notes what the reader did to a part, and returns a function that does it again to the new frame.
  function noteState(part) {
    const focused = document.activeElement;
    const selector = `${FOCUSABLE}, details, [data-keep-scroll]`;
    const before = named(selector, part);
    const scrolled = new Map(all("[data-keep-scroll]", part).map((e) => [e, [e.scrollLeft, e.scrollTop]]));
    return () => {
      for (const [name, element] of named(selector, part)) {
        const old = before.get(name);
        if (old?.tagName !== element.tagName) continue;
        if (old.matches("details")) element.open = old.open;
        if (scrolled.has(old)) element.scrollTo(...scrolled.get(old));
        if (old.matches("input, select, textarea") && wasEdited(old)) {
          if (old.matches("[type=radio], [type=checkbox]")) element.checked = old.checked;
          else element.value = old.value;
        }
        if (old !== focused) continue;
        element.focus({ preventScroll: true });
        if (typeof old.selectionStart === "number") {
          element.setSelectionRange(old.selectionStart, old.selectionEnd);
        }
      }
    };
  }

  // Goes to each new destination until it has arrived there once, so that a player may then leave their
  // table to look at the standings.
  function follow(part) {
    const sign = part.querySelector("[data-go]");
    if (!sign?.dataset.go) return;
    const url = new URL(sign.dataset.go, location.href);
    if (url.origin !== location.origin) return;
    if (url.pathname === location.pathname) remember("live:arrived", url.href);
    else if (!leaving && recall("live:arrived") !== url.href) {
      leaving = true;
      setTimeout(() => (leaving = false), SILENCE_MS); // The reader may have stopped the trip.
      location.assign(url);
    }
  }

  // Countdowns

  function tick() {
    for (const clock of all("[data-countdown]")) {
      if (!clock.dataset.countdown) continue;
      const left = Math.max(0, Math.ceil((Number(clock.dataset.countdown) - Live.now()) / 1000));
      if (clock.dataset.left === String(left)) continue;
      clock.dataset.left = left;
      const two = (n) => String(n).padStart(2, "0");
      const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
      clock.textContent = `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(left % 60)}`;
    }
  }

  function start() {
    const parts = all("[data-live]");
    if (parts.length) Live.offset = Number(parts[parts.length - 1].dataset.now) - performance.now();
    for (const part of parts) {
      shown.set(part, part.innerHTML);
      noteButtons(part, -Infinity);
    }
    tick();
    setInterval(tick, 200);
    connect();
    parts.forEach(follow);
    // Browsers allow six connections to a host, so a hidden page gives its own up.
    document.addEventListener("visibilitychange", connect);
    addEventListener("pageshow", (event) => event.persisted && connect());
    addEventListener("pagehide", disconnect);
    addEventListener("online", connect);
    addEventListener("offline", () => source && lost());
    addEventListener("pointerdown", notePress, true);
    addEventListener("pointercancel", () => (pressed = null), true);
    addEventListener("click", takeClick, true);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
