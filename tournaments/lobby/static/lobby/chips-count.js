// Shows, while a table's chips are being typed, how far their sum is from what the table was given.
const numberFormat = new Intl.NumberFormat(document.documentElement.lang);

/** @param {HTMLElement} form */
function setUpChipsCount(form) {
  const boxes = Dom.all("[data-chips]", form).map((box) => Dom.as(box, HTMLInputElement));
  const output = Dom.get("output", form);
  const reason = Dom.find("[data-reason]", form);

  function renderDifference() {
    // Drops the separators of thousands: "1 000" and "1,000" are both 1000.
    const typed = boxes.map((box) => box.value.replace(/\s|,(?=\d{3}\b)/g, ""));
    const missing = typed.reduce((rest, text) => rest - Number(text), Number(form.dataset.total));
    const messages = output.dataset;
    let [tone, text] = ["good", messages.exact];
    if (typed.some((digits) => /\D/.test(digits))) [tone, text] = ["bad", messages.unreadable];
    else if (missing > 0) [tone, text] = ["warn", `${messages.missing}: ${numberFormat.format(missing)}`];
    else if (missing < 0) [tone, text] = ["bad", `${messages.over}: ${numberFormat.format(-missing)}`];
    Object.assign(output, { className: `notice notice-${tone}`, textContent: text, hidden: false });
    if (reason) reason.hidden = !missing || typed.includes("");
  }

  // A phone's "next" key is Enter, which would send a half-filled form.
  for (const [index, next] of boxes.slice(1).entries()) {
    boxes[index].addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      next.select();
      next.focus();
    });
  }
  form.addEventListener("input", renderDifference);
  addEventListener("pageshow", renderDifference);
  renderDifference();
}

Dom.all(".chips-count").forEach(setUpChipsCount);
