"""A seat's statistics from a finished hand of Bank."""

from typing import TYPE_CHECKING

from games.text import gettext_noop

if TYPE_CHECKING:
    from games.bank.hand import BankHand

LABELS = {
    "hands": gettext_noop("Hands played"),
    "hands_won": gettext_noop("Hands won"),
    "banked": gettext_noop("Hands as banker"),
    "banked_won": gettext_noop("Hands won as banker"),
    "blackjacks": gettext_noop("Blackjacks"),
    "busts": gettext_noop("Busts"),
    "passes": gettext_noop("Hands passed"),
}


def count(hand: "BankHand", seat: int) -> dict[str, int]:
    table = hand.table
    if hand.to_act is not None or not table.stacks[seat]:
        return dict.fromkeys(LABELS, 0)
    won, banked = hand.stacks[seat] > table.stacks[seat], seat == table.banker
    outcome = next((player.outcome for player in hand.players if player.seat == seat), "")
    return {
        "hands": 1,
        "hands_won": int(won),
        "banked": int(banked),
        "banked_won": int(banked and won),
        "blackjacks": int(outcome == "blackjack"),
        "busts": int(outcome == "bust"),
        "passes": int(outcome == "pass"),
    }
