// Read the file again as soon as a choice changes. Without scripts, a button does it.
const form = document.getElementById("roster-choices");
const again = form.querySelector("[name=again]");
again.hidden = true;
form.addEventListener("change", (event) => {
  if (event.target.matches("select")) form.requestSubmit(again);
});
