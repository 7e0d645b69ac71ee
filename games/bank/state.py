"""The parts of a hand of Bank: what a player's cards add up to, and what they win."""

from collections.abc import Iterable
from typing import NamedTuple

from games.bank.rules import BankRules
from games.cards import FULL_DECK, PIPS
from games.protocols import Card, Deck

BLACKJACK = 21
BANKER_STOPS_AT = 17
LOW_VALUE = {card: 1 if card[0] == "A" else PIPS[card[0]] for card in FULL_DECK}


def total(cards: Iterable[Card]) -> int:
    """One ace counts 11 if that keeps the total within 21. A second ace always counts 1."""
    low, ace = 0, False
    for card in cards:
        value = LOW_VALUE[card]
        low += value
        if value == 1:
            ace = True
    return low + 10 if ace and low <= 11 else low


class BankTable(NamedTuple):
    """What is fixed when the hand begins."""

    rules: BankRules
    stacks: tuple[int, ...]
    banker: int
    run: int
    deck: Deck


class BankPlayer(NamedTuple):
    seat: int
    span: tuple[int, int]
    """The least stake and the limit."""
    cards: tuple[Card, ...] = ()
    stake: int = 0
    named: bool = False
    """The stake came from a `bet`, not from a `hit`."""
    outcome: str = ""
    """Empty until the turn ends. Then pass, blackjack, bust, or stood, which becomes won, lost or level."""

    def against(self, banker: int) -> "BankPlayer":
        """A player who stood, once the banker's total is known."""
        points = total(self.cards)
        outcome = "won" if banker > BLACKJACK or points > banker else "lost" if points < banker else "level"
        return BankPlayer(self.seat, self.span, self.cards, self.stake, self.named, outcome)

    def gain(self, win_pays: int) -> int:
        """Chips won from the bank, negative if lost, and 0 until the outcome is known."""
        outcome = self.outcome
        if outcome in ("blackjack", "won"):
            return self.stake * win_pays
        if outcome in ("bust", "lost"):
            return -self.stake
        if outcome == "pass":
            # Half the stake, rounded up. In the traditional order there is no stake yet.
            return -((self.stake + 1) // 2)
        return 0


Event = tuple[str, BankPlayer | None]
"""What happened, and the player it happened to as they were just after."""
