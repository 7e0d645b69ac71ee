"""How a record ends, in the shapes that docs/rules/hand-record.md gives."""

from typing import Any

from games.catalogue import GAMES
from games.contract import Hand
from games.record import Record


def verdict(record: Record, hand: Hand) -> dict[str, Any]:
    """`hand` is the record as far as it could be replayed."""
    if hand.to_act is None:
        game = GAMES[record.game]
        dealer = game.pick_dealer(game.parse_rules(record.rules), hand.stacks, hand)
        return {
            "status": "finished",
            "stacks": list(hand.stacks),
            "next_dealer": dealer.seat if dealer else None,
        }
    return {
        "status": "waiting",
        "to_act": hand.to_act,
        "legal": {name: list(span) if span else None for name, span in hand.legal_moves().items()},
        "default": str(hand.default_move()).partition(" ")[2],
    }
