// Shows only the settings that apply to the chosen game and format, and offers what suits them.
(() => {
  "use strict";
  const form = document.querySelector("#tournament-form");
  const chosen = () => form.querySelector("[name=game]:checked");
  let game = chosen();

  function showWhatApplies() {
    if (!game) return;
    const knockout = form.elements.format.value === "knockout";
    const holds = { knockout, rounds: !knockout, dealt: knockout || !form.elements.real_cards.checked };
    for (const input of form.querySelectorAll("[data-needs]")) input.closest(".field").hidden = !holds[input.dataset.needs];
    for (const group of form.querySelectorAll("details")) group.hidden = !group.querySelector(".field:not([hidden])");
    for (const part of form.querySelectorAll("[data-game]")) part.hidden = part.dataset.game !== game.value;
  }

  function offerKnockoutPreset() {
    const suited = [...form.querySelectorAll(`[data-game="${game.value}"] [data-usual=knockout]`)];
    if (suited.length && !suited.some((preset) => preset.checked)) suited[0].checked = true;
  }

  form.addEventListener("change", ({ target }) => {
    if (target.name === "game") {
      const size = form.elements.table_size;
      if (size.value === game?.dataset.usual) size.value = target.dataset.usual;
      game = chosen();
    }
    if (["game", "format"].includes(target.name) && form.elements.format.value === "knockout") offerKnockoutPreset();
    showWhatApplies();
  });
  // Going back restores the choice after this script has run.
  addEventListener("pageshow", () => {
    game = chosen();
    showWhatApplies();
  });
  showWhatApplies();
  form.querySelector("[aria-invalid=true]")?.focus();
})();
