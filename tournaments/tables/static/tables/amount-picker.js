// Keeps the bet's text box, slider and button label in step. table.js sends the amount on that label.
/** @type {Record<string, number | undefined>} */
const KEY_STEPS = { "+": 1, "=": 1, "-": -1 };
const AMOUNT_BOX = ".picker [type=text]";

const part = Dom.get("#play [data-live]");
const hasPicker = () => Dom.find(AMOUNT_BOX, part) !== null;
const amountBox = () => Dom.input(AMOUNT_BOX, part);
// The amounts at which the slider stops, from the smallest.
const stops = () => Dom.data(Dom.get(".picker", part), "stops").split(" ").map(Number);
// Drops the separators of thousands: "1 000" and "1,000" are both 1000.
const typedAmount = () => amountBox().value.replace(/\s|,(?=\d{3}\b)/g, "");

function render() {
  if (!hasPicker()) return;
  const amount = typedAmount();
  const slider = Dom.input(".picker [type=range]", part);
  slider.max = String(stops().length - 1);
  slider.value = String(Math.max(0, stops().filter((stop) => stop <= Number(amount)).length - 1));
  slider.setAttribute("aria-valuetext", amount);
  Dom.get("[data-amount]", part).textContent = amount;
}

/** @param {number} direction 1 for the next larger stop, -1 for the next smaller. */
function step(direction) {
  const amount = Number(typedAmount()) || 0;
  const ordered = direction > 0 ? stops() : stops().reverse();
  const next = ordered.find((stop) => (stop - amount) * direction > 0) ?? ordered[ordered.length - 1];
  amountBox().value = String(next);
  render();
}

part.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "range") {
    amountBox().value = String(stops()[target.valueAsNumber]);
  }
  render();
});
part.addEventListener("focusin", ({ target }) => {
  if (Dom.closest(target, AMOUNT_BOX)) amountBox().select();
});
part.addEventListener("click", ({ target }) => {
  const button = Dom.closest(target, "button[data-step]");
  if (button) step(Number(button.dataset.step));
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = KEY_STEPS[event.key];
  if (direction && hasPicker() && !Dom.closest(event.target, "[type=text], textarea")) step(direction);
});
part.addEventListener("live:update", render);
render();
