// Narrows a list of tick boxes as the user types. Ticks that are out of sight stay ticked.
(() => {
  "use strict";
  const form = document.querySelector("[data-tick-list]");
  if (!form) return;
  const search = form.querySelector("[type=search]");
  const all = form.querySelector("[data-tick-all]");
  const fold = (text) => text.toLowerCase().normalize("NFC").replaceAll("ё", "е");
  const rows = [...form.querySelectorAll(".tick-list label")].map((label) => ({
    label,
    box: label.querySelector("input"),
    words: fold(label.textContent),
  }));
  const shown = () => rows.filter((row) => !row.label.hidden);

  function update() {
    const wanted = fold(search.value).split(/\s+/);
    for (const row of rows) row.label.hidden = !wanted.every((word) => row.words.includes(word));
    all.checked = shown().length > 0 && shown().every((row) => row.box.checked);
    form.querySelector("[data-none-found]").hidden = shown().length > 0;
    form.querySelector("[data-ticked]").textContent = rows.filter((row) => row.box.checked).length;
  }

  form.addEventListener("input", (event) => {
    if (event.target === all) for (const row of shown()) row.box.checked = all.checked;
    update();
  });
  // With a queue at the desk: type a few letters, press Enter, and type the next.
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (shown().length !== 1) return;
    shown()[0].box.checked = true;
    search.value = "";
    update();
  });
  // A long list, all ticked, would be more fields than a request may carry.
  form.addEventListener("formdata", ({ formData }) => {
    const ticked = formData.getAll("players").join(",");
    formData.set("players", ticked);
  });
  update();
})();
