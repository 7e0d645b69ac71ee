// Narrows the entries and the other members to those who fit what is typed.
(() => {
  "use strict";
  const MOST_OFFERED = 8;
  const form = document.querySelector("#door");
  const box = form.querySelector("#name");
  const rows = (list) => [...document.querySelectorAll(`${list} [data-words]`)];
  let sent = false;

  const typedWords = () => box.value.toLowerCase().replaceAll("ё", "е").split(/\s+/).filter(Boolean);
  const question = () => document.querySelector("#which-member");

  // One word is the start of a name, unless it is a name with another ending: Pavlov, for Pavlova.
  // Several words are a whole name, and each must be the member's own.
  function surelyMeans(row) {
    const [typed, own] = [typedWords(), row.dataset.words.split(/[\s-]+/).concat(row.dataset.words.split(" "))];
    if (typed.every((word) => own.includes(word))) return true;
    const begun = own.filter((word) => word.startsWith(typed[0]));
    return typed.length === 1 && begun.some((word) => typed[0].length < 4 || word.length > typed[0].length + 1);
  }

  function narrow() {
    const words = typedWords();
    const fits = (row) => !question() && words.every((word) => row.dataset.words.includes(word));
    for (const row of rows("#entered")) row.hidden = !fits(row);
    const list = document.querySelector("#entered .card");
    if (list) list.hidden = rows("#entered").every((row) => row.hidden);
    let offered = 0;
    for (const row of rows("#walk-ins")) row.hidden = !(words.length && fits(row) && offered++ < MOST_OFFERED);
    document.querySelector("#walk-ins").hidden = !words.length || Boolean(question());
    document.querySelector("#typed").textContent = box.value;
  }

  box.addEventListener("input", () => {
    question()?.remove();
    narrow();
  });
  document.addEventListener("live:update", narrow);
  // Enter checks in the one entry that fits. It never enters anyone on a part of their name: that takes a buy-in.
  box.addEventListener("keydown", (event) => {
    const shown = rows("").filter((row) => !row.hidden);
    const button = shown.length === 1 && shown[0].closest("#entered") && shown[0].querySelector("[name=player]");
    if (event.key !== "Enter" || !button || !box.value.trim() || !surelyMeans(shown[0])) return;
    event.preventDefault();
    button.click();
  });
  // A double click must not make two members.
  form.addEventListener("submit", (event) => {
    if (sent) event.preventDefault();
    sent = true;
    setTimeout(() => (sent = false), 3000);
  });
  narrow();
})();
