// Says, while the chips are being typed, how far they are from what the table was given.
(() => {
  "use strict";
  const form = document.querySelector(".chips-count");
  if (!form) return;
  const boxes = [...form.querySelectorAll("[data-chips]")];
  const output = form.querySelector("output");
  const reason = form.querySelector("[data-reason]");
  const figures = new Intl.NumberFormat(document.documentElement.lang);

  function count() {
    const typed = boxes.map((box) => box.value.replace(/\s|,(?=\d{3}\b)/g, ""));
    const missing = typed.reduce((rest, text) => rest - Number(text), Number(form.dataset.total));
    const words = output.dataset;
    let [tone, text] = ["good", words.exact];
    if (typed.some((digits) => /\D/.test(digits))) [tone, text] = ["bad", words.unreadable];
    else if (missing > 0) [tone, text] = ["warn", `${words.missing}: ${figures.format(missing)}`];
    else if (missing < 0) [tone, text] = ["bad", `${words.over}: ${figures.format(-missing)}`];
    Object.assign(output, { className: `notice notice-${tone}`, textContent: text, hidden: false });
    if (reason) reason.hidden = !missing || typed.includes("");
  }

  form.addEventListener("input", count);
  // A phone's "next" key is Enter, which would send a half-filled form.
  form.addEventListener("keydown", (event) => {
    const next = boxes.includes(event.target) && boxes[boxes.indexOf(event.target) + 1];
    if (event.key !== "Enter" || !next) return;
    event.preventDefault();
    next.select();
    next.focus();
  });
  addEventListener("pageshow", count);
  count();
})();
