// Each featured tournament is a live part of its own, so a change in which they are needs a new page.
document.addEventListener("live:update", () => {
  const [shown, now] = [...document.querySelectorAll("[data-featured]")].map((part) => part.dataset.featured);
  if (shown !== now) Live.reload();
});
