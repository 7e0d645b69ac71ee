"""A seat's statistics from a finished hand of Seka. They reveal nothing of cards that were not shown."""

from collections import Counter
from typing import TYPE_CHECKING

from games.seka.worth import TRIKON
from games.text import gettext_noop

if TYPE_CHECKING:
    from games.seka.hand import SekaHand

LABELS = {
    "hands": gettext_noop("Hands played"),
    "hands_won": gettext_noop("Hands won"),
    "unshown_wins": gettext_noop("Pots taken without a showdown"),
    "dark_bets": gettext_noop("Dark bets"),
    "trikons": gettext_noop("Trikons shown"),
    "svaras": gettext_noop("Svaras played"),
    "svaras_won": gettext_noop("Svaras won"),
}


def count(hand: "SekaHand", seat: int) -> dict[str, int]:
    if hand.to_act is not None or seat not in hand.table.order:
        return dict.fromkeys(LABELS, 0)
    own = [(kind, detail) for kind, who, detail in hand.events if who == seat]
    times = Counter(kind for kind, _ in own)
    deals = [deal for kind, _, deal in hand.events if kind == "deal"]
    return {
        "hands": 1,
        "hands_won": int(hand.stacks[seat] > hand.table.stacks[seat]),
        "unshown_wins": times["bluff"],
        "dark_bets": times["dark"],
        "trikons": sum(detail[1] >= TRIKON for kind, detail in own if kind == "shown"),
        "svaras": sum(seat in deal.order for deal in deals[1:]),
        "svaras_won": times["win"] + times["bluff"] if len(deals) > 1 else 0,
    }
