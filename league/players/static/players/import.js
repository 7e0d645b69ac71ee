// Read the file again as soon as a choice changes. Without scripts, a button does it.
const form = document.getElementById("roster-choices");
const again = form.querySelector("[name=again]");
const useAnswers = form.querySelector("[name=answered]");
again.hidden = true;
if (useAnswers) useAnswers.hidden = useAnswers.hasAttribute("data-when-changed");
form.addEventListener("change", (event) => {
  if (event.target.matches("select")) form.requestSubmit(again);
  if (!event.target.matches("[type=radio]")) return;
  // Another answer makes another plan, which must be seen before it is saved.
  useAnswers.hidden = false;
  for (const button of form.querySelectorAll("[name=confirmed]")) button.hidden = true;
});
