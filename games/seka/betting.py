"""The betting of one deal. Every tuple of amounts or cards is indexed by seat."""

from typing import NamedTuple

from games.protocols import Card, LegalMoves, SeatMove
from games.seka.rules import SekaRules


class Deal(NamedTuple):
    """What is fixed once the cards are out."""

    rules: SekaRules
    order: tuple[int, ...]
    cards: tuple[tuple[Card, ...], ...]
    antes: tuple[int, ...]
    carried: int
    """The contested pot and the fees that a svara starts with."""


class Betting(NamedTuple):
    deal: Deal
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    """Ante aside, with a dark bet counted twice."""
    live: tuple[int, ...]
    """In playing order."""
    price: int
    raises: int
    dark: int
    """What the first seat paid in the dark."""
    blind: int | None
    """The seat that has not seen its cards."""
    to_act: int | None
    """None when the cards are to be opened, or only one seat is live."""

    def risked(self) -> list[int]:
        return [ante + bet for ante, bet in zip(self.deal.antes, self.bets, strict=True)]

    def paid(self) -> list[int]:
        paid = self.risked()
        paid[self.deal.order[0]] -= self.dark
        return paid

    def pot(self) -> int:
        return self.deal.carried + sum(self.deal.antes) + sum(self.bets) - self.dark

    def legal_moves(self, seat: int) -> LegalMoves:
        deal, stacks, bets, live, price, raises, _, blind, _ = self
        stack, ante = stacks[seat], deal.rules.ante
        if blind == seat:
            return {"look": None, "dark": (1, stack)}
        if not price:
            return {"fold": None, "bet": (min(ante, stack), stack)}
        legal: dict[str, tuple[int, int] | None]
        legal = {"fold": None, "call": None} if bets[seat] < price else {"show": None}
        if raises < deal.rules.max_raises and _can_go_higher(seat, live, stacks, bets, price):
            reach = bets[seat] + stack
            legal["raise"] = (min(price + ante, reach), reach)
        return legal

    def play(self, move: SeatMove) -> "Betting":
        """Make a move that is known to be legal."""
        deal, stacks, bets, live, price, raises, dark, blind, _ = self
        seat, name, amount = move
        if name == "look":
            return Betting(deal, stacks, bets, live, price, raises, dark, None, seat)
        if name == "show":
            return Betting(deal, stacks, bets, live, price, raises, dark, None, None)
        place = live.index(seat)
        others = live[place + 1 :] + live[:place]
        if name == "fold":
            live = live[:place] + live[place + 1 :]
        else:
            if amount is None:
                cost = min(price - bets[seat], stacks[seat])
                bet = bets[seat] + cost
            elif name == "dark":
                cost = dark = amount
                bet = price = 2 * amount
            else:
                cost = amount - bets[seat]
                bet = price = amount
                raises += name == "raise"
            stacks, bets = with_amount(stacks, seat, stacks[seat] - cost), with_amount(bets, seat, bet)

        if len(live) == 1:
            to_act = None
        elif not price:
            to_act = opener(live, stacks)
        else:
            for to_act in others:
                if stacks[to_act] and bets[to_act] < price:
                    break
            else:
                to_act = next((leader for leader in live if stacks[leader]), None)
                if to_act is not None and (
                    (name == "call" and to_act == seat)
                    or raises >= deal.rules.max_raises
                    or not _can_go_higher(to_act, live, stacks, bets, price)
                ):
                    to_act = None
        if to_act is None or to_act == blind:
            blind = None
        return Betting(deal, stacks, bets, live, price, raises, dark, blind, to_act)


def open_betting(deal: Deal, stacks: tuple[int, ...]) -> Betting:
    first = opener(deal.order, stacks)
    blind = first if deal.rules.dark and first == deal.order[0] else None
    return Betting(deal, stacks, (0,) * len(stacks), deal.order, 0, 0, 0, blind, first)


def opener(live: tuple[int, ...], stacks: tuple[int, ...]) -> int | None:
    with_chips = [seat for seat in live if stacks[seat]]
    return with_chips[0] if len(with_chips) > 1 else None


def with_amount(amounts: tuple[int, ...], seat: int, amount: int) -> tuple[int, ...]:
    changed = list(amounts)
    changed[seat] = amount
    return tuple(changed)


def _can_go_higher(
    seat: int, live: tuple[int, ...], stacks: tuple[int, ...], bets: tuple[int, ...], price: int
) -> bool:
    """Whether this seat and at least one other live seat have the chips to go above the price."""
    if bets[seat] + stacks[seat] <= price:
        return False
    return any(other != seat and bets[other] + stacks[other] > price for other in live)
