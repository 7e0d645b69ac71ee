"""Trying many symmetries briefly, and the promising ones for longer."""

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
        searches = searches[:runners]
        for search in searches:
            search.run(steps // len(_HEATS) // len(searches), good_enough=_good_enough(contest, search))
            contest.enter(leave_out(search.best_plan()[: problem.rounds], problem.players))
            if contest.won:
                return
        searches.sort(key=lambda search: search.lowest_cost)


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
