// Turns the projector's slides. The arrow keys turn them by hand, and the space bar holds one.
(() => {
  "use strict";
  const SLIDE_MS = 8000;
  const all = () => [...document.querySelectorAll(".slide")];
  const holdButton = document.querySelector("#hold");
  let shown = 0;
  let timer;

  function show() {
    const slides = all();
    shown = slides.length ? (shown + slides.length) % slides.length : 0;
    slides.forEach((slide, index) => (slide.hidden = index !== shown));
  }

  function turn(by) {
    shown += by;
    show();
    clearTimeout(timer);
    if (holdButton.getAttribute("aria-pressed") !== "true") timer = setTimeout(turn, SLIDE_MS, 1);
  }

  holdButton.addEventListener("click", () => {
    holdButton.setAttribute("aria-pressed", holdButton.getAttribute("aria-pressed") !== "true");
    turn(0);
  });
  document.querySelector("#full-screen").addEventListener("click", (event) => {
    event.target.blur();
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen?.();
  });
  addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    if (by) turn(by);
    else if (event.key === " " && event.target === document.body) holdButton.click();
  });
  document.addEventListener("live:update", show);
  turn(0);
})();
