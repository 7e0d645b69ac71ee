"""Seating for all remaining rounds at once, or for one Swiss round. docs/seating.md says how it is found."""

from collections.abc import Collection, Sequence

from tournaments.planning.first_seats import order_seats
from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound
from tournaments.planning.planner import best_plan
from tournaments.planning.problem import Plan, Problem, make_problem
from tournaments.planning.search.filling import renumber
from tournaments.planning.search.recognising import recognise
from tournaments.planning.search.swiss import seat_neighbours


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

    The seed shuffles the players within the plan, and their seats. It does not steer the search, so every
    seed gives an equally good plan.
    """
    if len(players) < 2 or rounds < 1:
        return [[] for _ in range(rounds)]
    lot = Lot(seed)
    drawn = lot.shuffled(sorted(players))
    problem = make_problem(drawn, table_size, rounds, history, apart)
    plan = best_plan(problem, lambda: renumber(_rest_of_opening_plan(history, table_size, rounds), drawn))
    plan = _byes_in_turn(problem, plan)
    seated = [
        [
            [drawn[p] for p in table]
            for table in sorted(lot.shuffled(tables), key=len, reverse=True)
            if table[1:]
        ]
        for tables in plan
    ]
    return order_seats(seated, history, lot)


def _rest_of_opening_plan(history: Sequence[PlayedRound], table_size: int, rounds: int) -> Plan:
    """The rounds that the original plan had next, before anyone joined or left."""
    played = [[*past.tables, *([player] for player in past.byes)] for past in history]
    if not played or (starters := sum(map(len, played[0]))) < 2:
        return []
    opening = best_plan(Problem(starters, table_size, len(played) + rounds))
    assigned = recognise(opening, played)
    rest = opening[len(played) :] if assigned else []
    return [[[assigned[part] for part in table] for table in tables] for tables in rest]


def _byes_in_turn(problem: Problem, plan: Plan) -> Plan:
    """Order the rounds so that nobody has a second bye before everybody has had one."""
    if not problem.has_bye:
        return plan
    byes, turns = problem.turns_after([]), []
    for index, tables in enumerate(plan):
        [player] = tables[-1]
        turns.append((byes[player], index))
        byes[player] += 1
    return [plan[index] for _, index in sorted(turns)]


def plan_swiss_round(
    ranked: Sequence[int],
    table_size: int,
    *,
    history: Sequence[PlayedRound],
    apart: Collection[tuple[int, int]] = (),
    seed: int = 0,
) -> list[list[int]]:
    """Ids by table and seat, for players given leader first. Larger tables come first, then higher ones."""
    if not history or len(ranked) < 2:
        return plan_rounds(ranked, table_size, 1, apart=apart, seed=seed)[0]
    lot = Lot(seed + len(history))
    tables = seat_neighbours(make_problem(ranked, table_size, 1, history, apart), lot)
    tables.sort(key=lambda table: (-len(table), min(table)))
    return order_seats([[[ranked[p] for p in table] for table in tables if len(table) > 1]], history, lot)[0]
