"""Seating for all remaining rounds at once, or for one Swiss round. docs/seating.md says how it is found."""

from collections import Counter, deque
from collections.abc import Collection, Sequence

from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound
from tournaments.planning.planner import best_plan
from tournaments.planning.problem import Plan, Problem, make_problem
from tournaments.planning.search.reuse import recognise, renumber
from tournaments.planning.search.swiss import seat_neighbours


def order_seats(
    rounds: Sequence[Sequence[Sequence[int]]], history: Sequence[PlayedRound], lot: Lot
) -> list[list[list[int]]]:
    """The same tables, with seat 0 as evenly shared as they allow, counting the rounds already played."""
    plan = [[lot.shuffled(table) for table in tables] for tables in rounds]
    firsts = Counter(table[0] for played in history for table in played.tables if table)
    led: dict[int, list[list[int]]] = {player: [] for tables in plan for table in tables for player in table}
    dead_ends: set[tuple[int, int]] = set()
    for tables in plan:
        for table in tables:
            chain = _chain_to_fewest_first_seats(table, firsts, led, dead_ends)
            firsts[chain[0][1]] += 1
            for changed, player in chain:
                if changed is not table:
                    led[changed[0]] = [other for other in led[changed[0]] if other is not changed]
                changed.remove(player)
                changed.insert(0, player)
                led[player].append(changed)
    return plan


def _chain_to_fewest_first_seats(
    table: list[int], firsts: Counter[int], led: dict[int, list[list[int]]], dead_ends: set[tuple[int, int]]
) -> list[tuple[list[int], int]]:
    """The tables whose seat 0 changes, each with its new player, the last of the chain first.

    A player takes this table's seat 0 and gives up one at another table, whose new holder may do the same.
    Only the last player gains a first seat. Choosing the reachable player who has had the fewest keeps the
    sharing optimal (it is a semi-matching), so no reachable player is ever more than one behind.
    """
    least = min(table, key=firsts.__getitem__)
    level = firsts[least]
    offered_by = {player: table for player in table if firsts[player] == level}
    queue = deque(offered_by)
    while queue:
        giver = queue.popleft()
        for other in () if (giver, level) in dead_ends else led[giver]:
            for player in other:
                if firsts[player] < level:
                    chain = [(other, player)]
                    while other is not table:
                        player, other = other[0], offered_by[other[0]]
                        chain.append((other, player))
                    return chain
                if firsts[player] == level and player not in offered_by:
                    offered_by[player] = other
                    queue.append(player)
    # Counts never fall, so these players need not be searched again until their own have risen.
    dead_ends.update((player, level) for player in offered_by)
    return [(table, least)]


def plan_rounds(
    players: Sequence[int],
    table_size: int,
    rounds: int,
    *,
    history: Sequence[PlayedRound] = (),
    apart: Collection[tuple[int, int]] = (),
    teams: Collection[Collection[int]] = (),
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
    problem = make_problem(drawn, table_size, rounds, history, apart, teams)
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
    teams: Collection[Collection[int]] = (),
    seed: int = 0,
) -> list[list[int]]:
    """Ids by table and seat, for players given leader first. Larger tables come first, then higher ones."""
    if not history or len(ranked) < 2:
        return plan_rounds(ranked, table_size, 1, apart=apart, teams=teams, seed=seed)[0]
    lot = Lot(seed + len(history))
    tables = seat_neighbours(make_problem(ranked, table_size, 1, history, apart, teams), lot)
    tables.sort(key=lambda table: (-len(table), min(table)))
    return order_seats([[[ranked[p] for p in table] for table in tables if len(table) > 1]], history, lot)[0]
