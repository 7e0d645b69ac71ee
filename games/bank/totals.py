"""What cards add up to in Bank."""

from collections.abc import Iterable

from games.cards import FULL_DECK, PIPS
from games.contract import Card

BLACKJACK = 21
BANKER_STOPS_AT = 17
LOW_VALUE = {card: 1 if card[0] == "A" else PIPS[card[0]] for card in FULL_DECK}


def total(cards: Iterable[Card]) -> int:
    """One ace counts 11 if the cards can bear it; a second never could."""
    low, ace = 0, False
    for card in cards:
        value = LOW_VALUE[card]
        low += value
        if value == 1:
            ace = True
    return low + 10 if ace and low <= 11 else low
