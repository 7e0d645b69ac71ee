// Refreshes an import's preview as soon as a choice changes. Without scripts, a button does it.
const form = Dom.as(Dom.get("#roster-choices"), HTMLFormElement);
const refreshButton = Dom.get("[name=again]", form);
const answersButton = Dom.find("[name=answered]", form);

refreshButton.hidden = true;
if (answersButton) answersButton.hidden = answersButton.hasAttribute("data-when-changed");

form.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) form.requestSubmit(refreshButton);
  if (!answersButton || !Dom.closest(target, "[type=radio]")) return;
  // A changed answer changes the import, so it must be previewed again before it can be saved.
  answersButton.hidden = false;
  for (const button of Dom.all("[name=confirmed]", form)) button.hidden = true;
});
