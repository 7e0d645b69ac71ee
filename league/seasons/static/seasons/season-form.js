// The fixed table's own fields are shown only while it is chosen, or while they hold an error.
document.addEventListener("DOMContentLoaded", () => {
  "use strict";
  const fixed = document.querySelector('input[name="scheme"][value="fixed_table"]');
  if (!fixed) return;
  function show() {
    for (const row of document.querySelectorAll(".field-place_points, .field-turning_up_points")) {
      row.hidden = !fixed.checked && !row.classList.contains("errors");
    }
  }
  fixed.form.addEventListener("change", show);
  show();
});
