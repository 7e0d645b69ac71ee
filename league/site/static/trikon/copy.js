// A button with `data-copy-from="ID"` copies that field's text to the clipboard. It then shows
// `data-copied` in the status element beside it or, if there is none, on the button itself.
document.addEventListener("click", ({ target }) => {
  const button = Dom.closest(target, "[data-copy-from]");
  if (!button) return;
  const field = document.getElementById(Dom.data(button, "copyFrom"));
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  const status = button.nextElementSibling?.matches("[role=status]") ? button.nextElementSibling : button;
  // navigator.clipboard needs https, and a club's Wi-Fi has plain http.
  if (document.execCommand("copy")) status.textContent = Dom.data(button, "copied");
});
