// Highlights the signed-in player's rows. The server cannot, since it renders a live part once for everyone.
const playerId = Dom.data(Dom.get("script[data-own-player]"), "ownPlayer");

function highlightOwnRows() {
  for (const row of Dom.all(`[data-player="${playerId}"]`)) {
    row.classList.add("is-you");
    row.setAttribute("aria-current", "true");
  }
}

document.addEventListener("live:update", highlightOwnRows);
highlightOwnRows();
