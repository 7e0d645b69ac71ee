// Shows only the settings that apply to the chosen game and format, and offers what suits them.
(() => {
  "use strict";
  const form = document.querySelector("#tournament-form");
  const chosen = () => form.querySelector("[name=game]:checked");
  let game = chosen();
  // A preset that was saved or picked by hand is never replaced: if it does not suit, the server says so.
  const picked = new Set(form.hasAttribute("data-keep-preset") ? [game?.value] : []);

  const isSet = (input) => (input.type === "checkbox" ? input.checked : input.value !== "");
  function isChanged(input) {
    if (input.options) return input.selectedIndex !== Math.max(0, [...input.options].findIndex((option) => option.defaultSelected));
    return isSet(input) && input.value !== input.defaultValue;
  }

  function showWhatApplies() {
    if (!game) return;
    const knockout = form.elements.format.value === "knockout";
    const holds = { knockout, rounds: !knockout, dealt: knockout || !form.elements.real_cards.checked };
    for (const input of form.querySelectorAll("[data-needs]")) {
      const stays = input.hasAttribute("data-never-ignored") && isSet(input);
      input.closest(".field").hidden = !holds[input.dataset.needs] && !stays;
    }
    for (const group of form.querySelectorAll("details")) group.hidden = !group.querySelector(".field:not([hidden])");
    for (const part of form.querySelectorAll("[data-game]")) part.hidden = part.dataset.game !== game.value;
    nameWhatIsIgnored();
  }

  function nameWhatIsIgnored() {
    const changed = [...form.querySelectorAll("[hidden] input, [hidden] select")].filter(isChanged);
    const labels = new Set(changed.map((input) => input.closest(".field").querySelector("legend, label").textContent.trim()));
    const notice = form.querySelector("[data-ignored]");
    notice.hidden = !labels.size;
    notice.querySelector("span").textContent = [...labels].join("; ");
  }

  function offerPreset() {
    if (!game || picked.has(game.value)) return;
    const presets = [...form.querySelectorAll(`[name="${game.value}_preset"]`)];
    const forPrizes = /[1-9]/.test(form.elements.buy_in.value) || form.elements.season.value !== "none";
    const need = form.elements.format.value === "knockout" ? "knockout" : forPrizes && "prizes";
    (presets.find((preset) => preset.dataset.usual.split(" ").includes(need)) ?? presets[0]).checked = true;
  }

  // A click, since choosing the preset that is already on changes nothing.
  form.addEventListener("click", ({ target }) => {
    if (target.name === `${game?.value}_preset`) picked.add(game.value);
  });
  form.addEventListener("change", ({ target }) => {
    if (target.name === "game") {
      const size = form.elements.table_size;
      if (size.value === game?.dataset.usual) size.value = target.dataset.usual;
      game = chosen();
    }
    if (["game", "format", "buy_in", "season"].includes(target.name)) offerPreset();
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
