// Filters the check-in page's entries and other members by the name that is being typed.
const MAX_SUGGESTIONS = 8;
const RESUBMIT_MS = 3000;

const form = Dom.get("#door");
const search = Dom.input("#name", form);
let submittedAt = -Infinity;

/** @param {string} list */
const rowsOf = (list) => Dom.all(`${list} [data-words]`);
const typedWords = () => search.value.toLowerCase().replaceAll("ё", "е").split(/\s+/).filter(Boolean);
const whichMemberQuestion = () => Dom.find("#which-member");

/**
 * Whether the typed text can only mean this row's member. Several words must each be a word of the name.
 * One word may be the start of one, unless it could be another surname: Pavlov does not mean Pavlova.
 * @param {HTMLElement} row
 */
function isSureMatch(row) {
  const typed = typedWords();
  const name = Dom.data(row, "words");
  const nameWords = [...name.split(/[\s-]+/), ...name.split(" ")];
  if (typed.every((word) => nameWords.includes(word))) return true;
  if (typed.length !== 1) return false;
  const [start] = typed;
  return nameWords.some(
    (word) => word.startsWith(start) && (start.length < 4 || word.length > start.length + 1),
  );
}

function filterRows() {
  const words = typedWords();
  const isAsking = whichMemberQuestion() !== null;
  /** @param {HTMLElement} row */
  const matches = (row) => !isAsking && words.every((word) => Dom.data(row, "words").includes(word));
  for (const row of rowsOf("#entered")) row.hidden = !matches(row);
  const list = Dom.find("#entered .card");
  if (list) list.hidden = rowsOf("#entered").every((row) => row.hidden);
  const suggestions = words.length ? rowsOf("#walk-ins").filter(matches).slice(0, MAX_SUGGESTIONS) : [];
  for (const row of rowsOf("#walk-ins")) row.hidden = !suggestions.includes(row);
  Dom.get("#walk-ins").hidden = !words.length || isAsking;
  Dom.get("#typed").textContent = search.value;
}

search.addEventListener("input", () => {
  whichMemberQuestion()?.remove();
  filterRows();
});
document.addEventListener("live:update", filterRows);

// Enter checks in the only matching entry. A member who has not entered is left alone, since entering costs a buy-in.
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !search.value.trim()) return;
  const shown = Dom.all("[data-words]").filter((row) => !row.hidden);
  if (shown.length !== 1 || !shown[0].closest("#entered") || !isSureMatch(shown[0])) return;
  const button = Dom.find("[name=player]", shown[0]);
  if (!button) return;
  event.preventDefault();
  button.click();
});

// A double click must not add two members.
form.addEventListener("submit", (event) => {
  if (performance.now() - submittedAt < RESUBMIT_MS) event.preventDefault();
  else submittedAt = performance.now();
});

filterRows();
