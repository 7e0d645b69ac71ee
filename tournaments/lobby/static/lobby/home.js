// Keeps the home page's featured tournaments current, and says nothing about them twice.
const featured = () => Dom.all("[data-featured]").map((part) => part.dataset.featured ?? "");

// A featured tournament's own panel already has the player's entry, with the same buttons.
function hideRepeatedStep() {
  // There are none once the page has turned into a table.
  const shown = (featured()[0] ?? "").split(",");
  for (const step of Dom.all("[data-about-entry]")) {
    step.hidden = shown.includes(step.dataset.aboutEntry ?? "");
  }
}

hideRepeatedStep();
document.addEventListener("live:update", () => {
  const [shown, current] = featured();
  // Each featured tournament needs a live part of its own.
  if (shown !== current) Live.reload();
  hideRepeatedStep();
});
