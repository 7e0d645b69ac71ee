"""Seating for all remaining rounds at once. docs/seating.md says how it is found."""

from collections.abc import Collection, Sequence

from tournaments.planning.first_seats import order_seats
from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound
from tournaments.planning.planner import best_plan
from tournaments.planning.problem import Plan, Problem, pose
from tournaments.planning.search.filling import renumber


def plan_rounds(
    players: Sequence[int],
    table_size: int,
    rounds: int,
    *,
    history: Sequence[PlayedRound] = (),
    apart: Collection[tuple[int, int]] = (),
    seed: int = 0,
) -> list[list[list[int]]]:
    """Ids by round, table and seat, with the larger tables first. A player with a bye is in no table.

    Keep one seed for a tournament: replanning then builds on the plan that its first rounds came from.
    """
    if len(players) < 2 or rounds < 1:
        return [[] for _ in range(rounds)]
    lot = Lot(seed)
    drawn = lot.shuffled(sorted(players))

    def rest_of_opening_plan() -> Plan:
        if not history:
            return []
        starters = [*history[0].byes, *(player for table in history[0].tables for player in table)]
        opening = plan_rounds(starters, table_size, len(history) + rounds, apart=apart, seed=seed)
        return renumber(opening[len(history) :], drawn)

    problem = pose(drawn, table_size, rounds, history, apart)
    plan = _byes_in_turn(problem, best_plan(problem, lot, rest_of_opening_plan))
    seated = [
        [[drawn[p] for p in table] for table in sorted(lot.shuffled(tables), key=len, reverse=True) if table[1:]]
        for tables in plan
    ]
    return order_seats(seated, history, lot)


def _byes_in_turn(problem: Problem, plan: Plan) -> Plan:
    """Order the rounds so that nobody has a second bye before everybody has had one."""
    if not problem.has_bye:
        return plan
    byes, turns = problem.burdens_after([]), []
    for index, tables in enumerate(plan):
        [player] = tables[-1]
        turns.append((byes[player], index))
        byes[player] += 1
    return [plan[index] for _, index in sorted(turns)]
