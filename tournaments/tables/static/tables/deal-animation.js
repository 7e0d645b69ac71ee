// Marks the cards that the table's previous frame did not have, for cards.css to animate.
const part = Dom.get("#play [data-live]");

function cardsByKey() {
  const { hand } = Dom.get(".game", part).dataset;
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map();
  for (const seat of Dom.all(".seat", part)) {
    for (const [index, card] of Dom.all(".playing-card", seat).entries()) {
      cards.set([hand, seat.dataset.seat, index, card.dataset.card].join(), card);
    }
  }
  return cards;
}

let previous = cardsByKey();

part.addEventListener("live:update", () => {
  const cards = cardsByKey();
  for (const [key, card] of cards) if (!previous.has(key)) card.classList.add("is-new");
  previous = cards;
});
