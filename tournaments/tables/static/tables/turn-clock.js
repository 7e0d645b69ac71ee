// The turn's clock. It uses the server's time, since a phone's may be wrong.
const SHORT_MS = 5000;
const TICK_MS = 200;

const part = Dom.get("#play [data-live]");

/** @param {number} ms */
function formatTime(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function render() {
  const clock = Dom.find(".clock", part);
  if (!clock) return;
  const [turnEnds, deadline] = [Number(clock.dataset.turnEnds), Number(clock.dataset.deadline)];
  const [now, reserve] = [Live.now(), deadline - turnEnds];
  const onReserve = reserve > 0 && now >= turnEnds;
  const total = onReserve ? reserve : Number(clock.dataset.seconds) * 1000;
  const left = Math.min(total, Math.max(0, (onReserve ? deadline : turnEnds) - now));
  Dom.get("b", clock).textContent = formatTime(left);
  Dom.get(".clock-reserve", clock).hidden = !reserve;
  Dom.get(".clock-reserve span", clock).textContent = formatTime(reserve);
  clock.classList.toggle("on-reserve", onReserve);
  clock.classList.toggle("is-short", left <= SHORT_MS);
  Dom.find(".seat.is-to-act", part)?.style.setProperty("--time-left", String(left / total));
  if (deadline - now <= SHORT_MS) part.dispatchEvent(new Event("table:time-short"));
}

part.addEventListener("live:update", render);
setInterval(render, TICK_MS);
render();
