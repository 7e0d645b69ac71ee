// A button with `data-print` prints the page.
document.addEventListener("click", ({ target }) => {
  if (Dom.closest(target, "[data-print]")) window.print();
});
