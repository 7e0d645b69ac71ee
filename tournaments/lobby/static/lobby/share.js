// Copying and printing. Club Wi-Fi is plain http, which has no clipboard API.
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) window.print();
  const button = target.closest("[data-copy-from]");
  if (!button) return;
  document.getElementById(button.dataset.copyFrom).select();
  if (document.execCommand("copy")) button.nextElementSibling.textContent = button.dataset.copied;
});
