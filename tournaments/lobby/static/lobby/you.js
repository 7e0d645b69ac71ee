// Live tables are drawn once for everyone, so each page marks its own player's rows.
(() => {
  "use strict";
  const { player } = document.currentScript.dataset;
  function mark() {
    for (const row of document.querySelectorAll(`[data-player="${player}"]`)) {
      row.classList.add("is-you");
      row.setAttribute("aria-current", "true");
    }
  }
  mark();
  document.addEventListener("live:update", mark);
})();
