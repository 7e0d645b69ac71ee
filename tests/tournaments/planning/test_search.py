from itertools import combinations_with_replacement

import pytest

from tests.tournaments.planning.every_round import every_round
from tournaments.planning.constructions import designs
from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound, count_meetings
from tournaments.planning.planner import best_plan
from tournaments.planning.problem import Problem, lower_bound, make_problem
from tournaments.planning.search.reuse import fill
from tournaments.planning.search.swaps import Costs, SwapState
from tournaments.planning.search.symmetric import BaseRoundSearch
from tournaments.planning.search.symmetry import symmetries


@pytest.mark.parametrize(
    "problem",
    [
        Problem(5, 3, 4),
        Problem(6, 3, 4),
        Problem(7, 4, 3),
        Problem(5, 2, 3),
        make_problem(range(6), 3, 3, [], [(0, 1)]),
        make_problem(range(7), 4, 2, [PlayedRound([[0, 1, 2], [3, 4, 9]])] * 2, [(5, 6)]),
        make_problem(range(5), 2, 3, [PlayedRound([[0, 1], [2, 9]], [3])], [(0, 4)]),
    ],
)
def test_small_plans_equal_the_best_of_all_plans_and_never_beat_the_bound(problem):
    rounds = every_round(range(problem.players), problem.shape)
    optimum = min(problem.score(list(plan)) for plan in combinations_with_replacement(rounds, problem.rounds))
    assert lower_bound(problem) <= optimum == problem.score(best_plan(problem))


def test_every_construction_seats_everyone_and_has_no_repeat_if_tables_are_enough():
    for tables in range(2, 20):
        for seats in range(2, 11):
            for design in designs(tables, seats, 30):
                for seating in design:
                    assert sorted(p for table in seating for p in table) == list(range(tables * seats))
                    assert {len(table) for table in seating} == {seats}
                assert tables < seats or count_meetings(design).repeats == 0


def test_the_running_score_of_swaps_equals_a_fresh_count():
    problem = make_problem(range(11), 4, 5, [PlayedRound([[0, 1, 2, 3], [4, 5, 6]])], [(0, 1), (7, 8)])
    lot, costs = Lot(0), Costs(cap=2, excess=5, repeat=2, unfair=1)
    state = SwapState(problem, fill(problem, [], lot), costs)
    for _ in range(200):
        round_ = lot.below(5)
        state.swap(round_, *map(lot.pick, lot.shuffled(state.plan[round_])[:2]))
        assert state.score() == problem.score(state.plan)
    fresh = SwapState(problem, state.plan, costs)
    assert (state.joining, state.staying) == (fresh.joining, fresh.staying)


def test_counting_by_orbits_gives_the_repeats_of_the_whole_plan():
    found = list(symmetries([4, 4, 4, 4, 3, 3, 3, 3], 6, spare_rounds=2))
    assert len(found) > 10
    for symmetry in found:
        search = BaseRoundSearch(symmetry, Costs(cap=1, excess=0, repeat=1), Lot(0))
        search.run(3000, good_enough=0)
        plan = search.best_plan()
        assert all(sorted(p for table in tables for p in table) == list(range(28)) for tables in plan)
        assert search.lowest_cost == count_meetings(plan).repeats
