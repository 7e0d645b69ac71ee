// Shows the fixed points table's fields only while that scheme is chosen, or while they have an error.
// The admin loads this script without deferring it, so it waits for the page.
document.addEventListener("DOMContentLoaded", () => {
  const fixedTable = Dom.find('input[name="scheme"][value="fixed_table"]');
  if (!(fixedTable instanceof HTMLInputElement)) return;
  const toggleFields = () => {
    for (const row of Dom.all(".field-place_points, .field-turning_up_points")) {
      row.hidden = !fixedTable.checked && !row.classList.contains("errors");
    }
  };
  fixedTable.form?.addEventListener("change", toggleFields);
  toggleFields();
});
