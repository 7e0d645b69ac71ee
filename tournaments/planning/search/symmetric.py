"""Trying many symmetries briefly, and the promising ones for longer."""

from fractions import Fraction
from itertools import chain

from tournaments.planning.search.base_rounds import BaseRoundSearch
from tournaments.planning.search.board import Prices
from tournaments.planning.search.contest import Contest
from tournaments.planning.search.filling import leave_out
from tournaments.planning.search.symmetry import Symmetry, symmetries

_MOST_PLAYERS = 160
_MOST_BASE_SEATS = 130
_HEATS = (24, 8, 3)
"""How many symmetries run in each heat."""


def enter_symmetric_plans(contest: Contest, steps: int) -> None:
    problem = contest.problem
    if contest.won or problem.players > _MOST_PLAYERS or problem.rounds < 3:
        return
    cap = max(contest.bound.max_meetings, contest.score.max_meetings - 1)
    prices = Prices(cap, excess=2, repeat=1)
    searches = []
    for symmetry in _candidates(contest, cap)[: min(_HEATS[0], steps // problem.players**2 // 12)]:
        searches.append(BaseRoundSearch(symmetry, prices, contest.lot))
    for runners in _HEATS:
        searches = [search for search in searches if not search.is_spent][:runners]
        seats = sum(search.symmetry.base_seats for search in searches)
        for search in searches:
            share = steps * search.symmetry.base_seats // seats // len(_HEATS)
            search.run(share, good_enough=_good_enough(contest, search))
            contest.enter(leave_out(search.best_plan()[: problem.rounds], problem.players))
            if contest.won:
                return
        searches = _most_promising_first(searches)


def _most_promising_first(searches: list[BaseRoundSearch]) -> list[BaseRoundSearch]:
    """By turns: the best plan, the fewest faults left in the base tables, and the plainest symmetry.

    A plain one often looks poor until the very move that solves it.
    """
    by_plan = sorted(searches, key=lambda search: search.lowest_cost)
    by_base = sorted(searches, key=lambda search: Fraction(search.lowest_cost, len(search.symmetry.moves)))
    plain = sorted(searches, key=lambda search: _intricacy(search.symmetry))
    return list(dict.fromkeys(chain.from_iterable(zip(by_plan, by_base, plain, strict=True))))


def _intricacy(symmetry: Symmetry) -> tuple[int, ...]:
    return max(symmetry.within), symmetry.base_seats, symmetry.rounds, symmetry.still


def _good_enough(contest: Contest, search: BaseRoundSearch) -> int:
    return contest.bound.repeats if search.symmetry.players == contest.problem.players else 0


def _candidates(contest: Contest, cap: int) -> list[Symmetry]:
    """The smallest searches first. An uneven field may also be a full one with players left out."""
    shape, rounds = contest.problem.shape, contest.problem.rounds
    shapes = [shape] if shape[0] == shape[-1] else [shape, [shape[0]] * len(shape)]
    found = [
        symmetry
        for sizes in shapes
        for symmetry in symmetries(sizes, rounds, spare_rounds=1 + rounds // 4)
        if symmetry.base_seats <= _MOST_BASE_SEATS and symmetry.leaves_room(cap)
    ]
    return sorted(found, key=lambda symmetry: symmetry.base_seats)
