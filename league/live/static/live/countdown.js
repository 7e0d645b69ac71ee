// Shows the time left, by the server's clock, in each element with `data-countdown`. See docs/live.md.
const TICK_MS = 200;

/** @param {number} number */
const twoDigits = (number) => String(number).padStart(2, "0");

function renderCountdowns() {
  for (const clock of Dom.all("[data-countdown]")) {
    if (!clock.dataset.countdown) continue;
    const left = Math.max(0, Math.ceil((Number(clock.dataset.countdown) - Live.now()) / 1000));
    if (clock.dataset.left === String(left)) continue;
    clock.dataset.left = String(left);
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    clock.textContent = `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(left % 60)}`;
  }
}

document.addEventListener("live:update", renderCountdowns, { capture: true });
setInterval(renderCountdowns, TICK_MS);
renderCountdowns();
