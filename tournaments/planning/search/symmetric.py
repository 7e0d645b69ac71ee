"""Trying many symmetries briefly, and the promising ones for longer."""

from fractions import Fraction
from itertools import chain

from tournaments.planning.search.base_rounds import BaseRoundSearch
from tournaments.planning.search.filling import leave_out
from tournaments.planning.search.state import Costs
from tournaments.planning.search.symmetry import Symmetry, symmetries
from tournaments.planning.search.tracker import PlanTracker

_MAX_PLAYERS = 160
_MAX_BASE_SEATS = 130
_SEARCHES_BY_STAGE = (24, 8, 3)
"""How many symmetries are searched in each stage."""


def try_symmetric_plans(tracker: PlanTracker, steps: int) -> None:
    problem = tracker.problem
    if tracker.is_optimal or problem.players > _MAX_PLAYERS or problem.rounds < 3:
        return
    cap = max(tracker.bound.max_meetings, tracker.score.max_meetings - 1)
    costs = Costs(cap, excess=2, repeat=1)
    searches = []
    for symmetry in _candidates(tracker, cap)[
        : min(_SEARCHES_BY_STAGE[0], steps // problem.players**2 // 12)
    ]:
        searches.append(BaseRoundSearch(symmetry, costs, tracker.lot))
    for count in _SEARCHES_BY_STAGE:
        searches = [search for search in searches if not search.is_stalled][:count]
        seats = sum(search.symmetry.base_seats for search in searches)
        for search in searches:
            share = steps * search.symmetry.base_seats // seats // len(_SEARCHES_BY_STAGE)
            search.run(share, good_enough=_good_enough(tracker, search))
            tracker.try_plan(leave_out(search.best_plan()[: problem.rounds], problem.players))
            if tracker.is_optimal:
                return
        searches = _most_promising_first(searches)


def _most_promising_first(searches: list[BaseRoundSearch]) -> list[BaseRoundSearch]:
    """Alternately the best plan, the cheapest base tables, and the simplest symmetry.

    A simple symmetry often looks poor until the very move that solves it.
    """
    by_plan = sorted(searches, key=lambda search: search.lowest_cost)
    by_base = sorted(searches, key=lambda search: Fraction(search.lowest_cost, len(search.symmetry.moves)))
    plain = sorted(searches, key=lambda search: _complexity(search.symmetry))
    return list(dict.fromkeys(chain.from_iterable(zip(by_plan, by_base, plain, strict=True))))


def _complexity(symmetry: Symmetry) -> tuple[int, ...]:
    return max(symmetry.within), symmetry.base_seats, symmetry.rounds, symmetry.still


def _good_enough(tracker: PlanTracker, search: BaseRoundSearch) -> int:
    return tracker.bound.repeats if search.symmetry.players == tracker.problem.players else 0


def _candidates(tracker: PlanTracker, cap: int) -> list[Symmetry]:
    """The smallest searches first. An uneven field may also be a full one with players left out."""
    shape, rounds = tracker.problem.shape, tracker.problem.rounds
    shapes = [shape] if shape[0] == shape[-1] else [shape, [shape[0]] * len(shape)]
    found = [
        symmetry
        for sizes in shapes
        for symmetry in symmetries(sizes, rounds, spare_rounds=1 + rounds // 4)
        if symmetry.base_seats <= _MAX_BASE_SEATS and symmetry.leaves_room(cap)
    ]
    return sorted(found, key=lambda symmetry: symmetry.base_seats)
