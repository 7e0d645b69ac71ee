"""Cards, written as a rank and a suit: `Kh` is the king of hearts."""

from collections.abc import Iterable

from games.protocols import Card
from games.text import Joined, Text, gettext_noop

RANKS = "23456789TJQKA"
SUITS = "cdhs"
JOKER = "Jk"
FULL_DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)

PIPS = {rank: min(number, 10) for number, rank in enumerate(RANKS, 2)} | {"A": 11}
"""What a rank counts in both games, with the ace high."""

SUIT_SIGNS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
RANK_SIGNS: dict[str, Text | str] = {
    **{rank: rank for rank in RANKS},
    "T": "10",
    # Translators: the letter in the corner of a jack; Q, K and A are the queen, king and ace.
    "J": Text(gettext_noop("J")),
    "Q": Text(gettext_noop("Q")),
    "K": Text(gettext_noop("K")),
    "A": Text(gettext_noop("A")),
}
_WRITTEN: dict[Card, object] = {
    card: Joined((RANK_SIGNS[card[0]], SUIT_SIGNS[card[1]]), "") for card in FULL_DECK
} | {JOKER: Text(gettext_noop("Joker"))}


def cards_as_text(cards: Iterable[Card]) -> Joined:
    """Cards as they are written in a sentence: `K♥ 10♣`."""
    return Joined(tuple(_WRITTEN[card] for card in cards), " ")
