// A frame must not put another button under a finger that is on its way down. See docs/live.md.
(() => {
  "use strict";
  const REACTION_MS = 700;
  const CONTROLS = "a[href], button";
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  let layouts = []; // Where the controls were before each recent frame.
  let anchor = null;

  const purposeOf = (control) =>
    ["href", "formaction", "form", "name", "value"].map((name) => control.getAttribute(name)).join("|");
  const isInView = (box) => box.height > 0 && box.bottom > 0 && box.top < innerHeight;
  const isRecent = (layout) => performance.now() - layout.at < REACTION_MS;
  // The table's own script guards its buttons.
  const isTable = (part) => part.dataset.liveKey.startsWith("table:");

  // Rows keep their order and their height. One that has gone leaves its place empty, and a new one comes last.
  function keepRows(list, next) {
    const coming = new Map([...next.children].map((row) => [row.id, row]));
    const kept = [...list.children].map((old) => {
      const row = coming.get(old.id) || Object.assign(old.cloneNode(true), { inert: true });
      coming.delete(old.id);
      row.style.minHeight = `${old.getBoundingClientRect().height}px`;
      return row;
    });
    next.replaceChildren(...kept, ...coming.values());
  }

  document.addEventListener("live:replace", ({ target: part, detail: { content } }) => {
    if (isTable(part)) return;
    const controls = all(CONTROLS)
      .map((control) => ({ purpose: purposeOf(control), box: control.getBoundingClientRect() }))
      .filter(({ box }) => isInView(box));
    layouts = [...layouts.filter(isRecent), { at: performance.now(), controls, scrollY }];
    for (const list of all("[data-keep-rows]", part)) {
      const next = content.getElementById(list.id);
      if (next) keepRows(list, next);
    }
    const row = scrollY > 0 && all("[data-keep-rows] > *", part).find((one) => isInView(one.getBoundingClientRect()));
    anchor = row && { id: row.id, top: row.getBoundingClientRect().top };
  });

  // What lies above a list may have grown or shrunk, so scroll by as much.
  document.addEventListener("live:update", ({ target: part }) => {
    if (isTable(part)) return;
    const row = anchor && document.getElementById(anchor.id);
    if (row && !row.hidden) scrollBy({ top: row.getBoundingClientRect().top - anchor.top, behavior: "instant" });
    const moved = scrollY - layouts.at(-1).scrollY;
    for (const layout of layouts) layout.scrollY += moved;
  });

  function wasElsewhere(event, control) {
    return layouts.filter(isRecent).some((layout) => {
      const [x, y] = [event.clientX, event.clientY + scrollY - layout.scrollY];
      const aimedAt = layout.controls.filter(({ box }) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
      return aimedAt.length && aimedAt.every(({ purpose }) => purpose !== purposeOf(control));
    });
  }

  addEventListener(
    "click",
    (event) => {
      const control = event.target.closest(CONTROLS);
      // A click made by a key or a script has no `detail`, and was not aimed.
      if (!control || !event.detail || !wasElsewhere(event, control)) return;
      event.preventDefault();
      event.stopPropagation();
      control.animate({ opacity: [1, 0.3, 1] }, { duration: 250, iterations: 2 });
    },
    true,
  );
})();
