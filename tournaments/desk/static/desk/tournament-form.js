// Shows only the chosen game's presets and house rules, and offers its usual table size.
(() => {
  "use strict";
  const form = document.querySelector("#tournament-form");
  const chosen = () => form.querySelector("[name=game]:checked");
  let game = chosen();

  function showGame() {
    for (const part of form.querySelectorAll("[data-game]")) part.hidden = part.dataset.game !== game?.value;
  }

  form.addEventListener("change", (event) => {
    if (event.target.name !== "game") return;
    const size = form.elements.table_size;
    if (size.value === game?.dataset.usual) size.value = event.target.dataset.usual;
    game = chosen();
    showGame();
  });
  // Going back restores the choice after this script has run.
  addEventListener("pageshow", () => {
    game = chosen();
    showGame();
  });
  showGame();
  form.querySelector("[aria-invalid=true]")?.focus();
})();
