// A button with `data-print` prints the page. If that is one page of several, it prints the address in its value.
document.addEventListener("click", ({ target }) => {
  const button = Dom.closest(target, "[data-print]");
  if (!button) return;
  const whole = button.getAttribute("data-print");
  if (whole && document.querySelector(".pagination")) location.assign(`${whole}#print`);
  else window.print();
});

if (location.hash === "#print") {
  history.replaceState(null, "", location.pathname + location.search);
  addEventListener("load", () => window.print());
}
