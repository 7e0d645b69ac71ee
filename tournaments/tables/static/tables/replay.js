// Steps through a finished hand. Every picture is in the page already, so a step needs no network.
const replay = document.getElementById("replay");
if (replay) {
  const frames = [...replay.querySelectorAll("[data-frame]")];
  const steps = [...replay.querySelectorAll("[data-step]")];
  const buttons = [...replay.querySelectorAll("[data-go]")];
  const slider = replay.querySelector("input[type=range]");
  const last = frames.length - 1;
  const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "on", End: "last" };
  let shown = 0;

  const target = (way) => ({ first: 0, back: Math.max(0, shown - 1), on: Math.min(last, shown + 1), last })[way];

  const show = (number) => {
    shown = slider.value = number;
    frames.forEach((frame, at) => (frame.hidden = at !== number));
    steps.forEach((step) => step.removeAttribute("aria-current"));
    steps[number].setAttribute("aria-current", "step");
    // Not `disabled`, which would drop the keyboard's focus.
    buttons.forEach((button) => button.setAttribute("aria-disabled", target(button.dataset.go) === number));
    const words = steps[number].querySelector("[data-words]").cloneNode(true);
    replay.querySelector(".replay-caption").replaceChildren(...words.childNodes);
  };

  buttons.forEach((button) => button.addEventListener("click", () => show(target(button.dataset.go))));
  slider.addEventListener("input", () => show(Number(slider.value)));
  steps.forEach((step, at) =>
    step.addEventListener("click", () => {
      show(at);
      frames[at].scrollIntoView({ block: "nearest" });
    }),
  );
  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest("input, textarea, select");
    if (keys[event.key] && !typing && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      show(target(keys[event.key]));
    }
  });
  replay.querySelector(".replay-controls").hidden = false;
  show(0);
}
