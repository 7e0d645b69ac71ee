"""A Seka player that weighs its chance of holding the best hand against the price."""

from bisect import bisect_left, bisect_right
from functools import cache
from itertools import combinations
from random import Random

from games.contract import Card, Move
from games.seka.rules import deck_for
from games.seka.worth import worth
from games.view import View


def choose(view: View, rng: Random) -> Move:
    assert view.viewer is not None
    seat, legal, details = view.viewer, view.legal, view.details
    me, ante = view.seats[seat], details.rules.ante
    if dark := legal.get("dark"):
        return Move(seat, "dark", _within(dark, ante)) if rng.random() < 0.15 else Move(seat, "look")
    if "svara" in legal:
        return Move(seat, rng.choice(("split", "svara")))
    if "join" in legal:
        return Move(seat, "join" if details.fee * 5 <= me.stack and rng.random() < 0.5 else "decline")

    chance = _chance(view, [card for card in me.cards if card])
    bluffing = rng.random() < 0.07
    # With only a few antes left, waiting for good cards costs more than playing poor ones.
    short = me.stack <= 3 * ante
    step = max(ante, view.pot * rng.randint(25, 70) // 100 // ante * ante)
    if bet := legal.get("bet"):
        if chance > 0.5 or bluffing:
            return Move(seat, "bet", _within(bet, step))
        return (
            Move(seat, "bet", bet[0])
            if short or chance * (view.pot + 2 * ante) > ante
            else Move(seat, "fold")
        )

    # Each raise says that somebody else likes their cards too.
    raises = details.rules.max_raises - details.raises_left
    chance **= 1 + raises
    if (span := legal.get("raise")) and (chance > 0.65 or (bluffing and not raises)):
        return Move(seat, "raise", _within(span, details.price + step))
    if "show" in legal:
        return Move(seat, "show")
    cost = min(details.price - me.bet, me.stack)
    return Move(seat, "call" if chance * (1 + short) >= cost / (view.pot + cost) else "fold")


def _within(span: tuple[int, int], wish: int) -> int:
    return max(span[0], min(span[1], wish))


def _chance(view: View, cards: list[Card]) -> float:
    """Of beating every other live seat, if their cards were drawn at random."""
    rules = view.details.rules
    worths = _all_worths(deck_for(rules, sum(seat.dealt_in for seat in view.seats)), rules.two_aces)
    mine = worth(cards, rules.two_aces)
    beaten = (bisect_left(worths, mine) + bisect_right(worths, mine)) / (2 * len(worths))
    return beaten ** (sum(seat.dealt_in and not seat.out for seat in view.seats) - 1)


@cache
def _all_worths(deck: tuple[Card, ...], two_aces: bool) -> bytes:
    return bytes(sorted(worth(cards, two_aces) for cards in combinations(deck, 3)))
