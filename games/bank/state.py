"""The parts of a hand of Bank, and what a player's cards win."""

from typing import NamedTuple

from games.bank.rules import BankRules
from games.bank.totals import BLACKJACK, total
from games.contract import Card, Deck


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
        """Chips from the bank, or to it if negative; 0 while that is open."""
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
