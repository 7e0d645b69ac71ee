"""What can be seen of a hand of Bank: everything but the banker's second card, and the deck."""

from typing import TYPE_CHECKING, NamedTuple

from games.bank.rules import BankRules
from games.bank.state import BLACKJACK, BankPlayer, total
from games.bank.story import narrate, narrate_result
from games.protocols import Card
from games.text import Text, gettext_noop, say
from games.view import HandView, MoveOption, SeatView

if TYPE_CHECKING:
    from games.bank.hand import BankHand

_STATUS = {
    "pass": Text(gettext_noop("passed")),
    "blackjack": Text(gettext_noop("blackjack")),
    "bust": Text(gettext_noop("bust")),
    "stood": Text(gettext_noop("stands")),
    "level": Text(gettext_noop("stake back")),
}


class BankDetails(NamedTuple):
    rules: BankRules
    run: int
    """Hands in a row for this banker, this one included."""


def build_view(hand: "BankHand", viewer: int | None) -> HandView:
    table, stacks, over = hand.table, hand.stacks, hand.to_act is None
    seats = [SeatView(seat, 0, dealt_in=False) for seat in range(len(stacks))]
    seats[table.banker] = _banker(hand, stacks[table.banker])
    pot = 0
    for player in hand.players:
        at_stake = player.stake if player.outcome in ("", "stood") else 0
        pot += at_stake
        seats[player.seat] = SeatView(
            seat=player.seat,
            stack=stacks[player.seat] - at_stake,
            dealt_in=True,
            cards=player.cards,
            worth=_worth(player.cards),
            bet=at_stake,
            status=_STATUS.get(player.outcome),
            out=player.outcome in ("pass", "bust"),
            net=player.gain(table.rules.win_pays) if over else None,
        )
    offers: tuple[MoveOption, ...] = ()
    if not over and viewer == hand.to_act:
        player = hand.players[hand.turn]
        offers = tuple(
            MoveOption(name, _label(name, player), span, name == "pass")
            for name, span in hand.legal_moves().items()
        )
    return HandView(
        game="bank",
        viewer=viewer,
        dealer=table.banker,
        to_act=hand.to_act,
        seats=tuple(seats),
        pot=pot,
        offers=offers,
        story=tuple(narrate(hand)),
        result=narrate_result(hand) if over else (),
        details=BankDetails(table.rules, table.run + 1),
    )


def _banker(hand: "BankHand", stack: int) -> SeatView:
    seat = hand.table.banker
    if hand.to_act is not None:
        cards = (hand.bank[0], None) if hand.bank else ()
        return SeatView(seat, stack, True, cards, _worth(hand.bank[:1]))
    status = _STATUS["bust"] if total(hand.bank) > BLACKJACK else None
    net = stack - hand.table.stacks[seat]
    return SeatView(seat, stack, True, hand.bank, _worth(hand.bank), status=status, net=net)


def _worth(cards: tuple[Card, ...]) -> Text | None:
    return say("%(points)s", points=total(cards)) if cards else None


def _label(name: str, player: BankPlayer) -> Text:
    if name == "bet":
        return Text(gettext_noop("Bet"))
    if name == "stand":
        return Text(gettext_noop("Stand"))
    if name == "hit":
        if player.stake:
            return Text(gettext_noop("Hit"))
        return say(gettext_noop("Hit for %(amount)s"), amount=player.span[0])
    if player.stake:
        return say(gettext_noop("Pass, lose %(amount)s"), amount=(player.stake + 1) // 2)
    return Text(gettext_noop("Pass"))
