// Reloads the home page when other tournaments become featured, since each needs a live part of its own.
document.addEventListener("live:update", () => {
  const [shown, current] = Dom.all("[data-featured]").map((part) => part.dataset.featured);
  if (shown !== current) Live.reload();
});
