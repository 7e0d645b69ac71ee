"""Completing a draft plan, which may be a design, an older plan or empty."""

from collections import Counter
from collections.abc import Sequence

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, Problem, Round

_APART_COST = 1000


def fill(problem: Problem, draft: Plan, lot: Lot) -> Plan:
    """Keep what fits of the draft, and seat each other player where they have met the fewest."""
    plan = [_cut_to_shape(tables, problem.shape) for tables in draft[: problem.rounds]]
    plan += [[[] for _ in problem.shape] for _ in range(problem.rounds - len(plan))]
    if all(sum(map(len, tables)) == problem.players for tables in plan):
        return plan
    known: list[Counter[int]] = [Counter() for _ in range(problem.players)]
    for a, b in problem.apart:
        known[a][b] = known[b][a] = _APART_COST
    for tables in [*problem.history, *plan]:
        for table in tables:
            for player in table:
                known[player].update(table)
    small_table_turns = problem.turns_after([])
    for tables in plan:
        _seat_the_rest(problem, tables, known, small_table_turns, lot)
        for table in tables:
            for player in table:
                small_table_turns[player] += len(table) < problem.shape[0]
    return plan


def leave_out(design: Plan, players: int, lot: Lot | None = None) -> Plan:
    """Reduce a design to this many players. It drops the last ones or, given a lot, some who seldom meet."""
    everyone = range(sum(map(len, design[0])))
    staying = list(everyone[:players])
    if lot:
        staying = lot.shuffled(everyone)
        met_leavers: Counter[int] = Counter()
        while len(staying) > players:
            leaver = min(staying, key=met_leavers.__getitem__)
            staying.remove(leaver)
            met_leavers.update(p for tables in design for table in tables if leaver in table for p in table)
    return renumber(design, staying)


def renumber(plan: Sequence[Sequence[Sequence[int]]], players: Sequence[int]) -> Plan:
    """Number these players from 0 in the order given, and drop everyone else."""
    number = {player: index for index, player in enumerate(players)}
    return [[[number[p] for p in table if p in number] for table in tables] for tables in plan]


def _cut_to_shape(tables: Round, shape: list[int]) -> Round:
    fullest = sorted(tables, key=len, reverse=True) + [[]] * len(shape)
    return [table[:size] for table, size in zip(fullest, shape, strict=False)]


def _seat_the_rest(
    problem: Problem, tables: Round, known: list[Counter[int]], small_table_turns: list[int], lot: Lot
) -> None:
    shape = problem.shape
    table_of = {player: index for index, table in enumerate(tables) for player in table}
    waiting = lot.shuffled(player for player in range(problem.players) if player not in table_of)
    waiting.sort(key=small_table_turns.__getitem__)
    free = [index for index, size in enumerate(shape) if len(tables[index]) < size]
    # The smaller tables fill first, from those who have sat at them least.
    for open_tables in ([i for i in free if shape[i] < shape[0]], [i for i in free if shape[i] == shape[0]]):
        while open_tables:
            player = waiting.pop(0)
            familiar = [0] * len(shape)
            for other, times in known[player].items():
                if other in table_of:
                    familiar[table_of[other]] += times * times
            chosen = min(open_tables, key=familiar.__getitem__)
            for other in tables[chosen]:
                known[player][other] += 1
                known[other][player] += 1
            tables[chosen].append(player)
            table_of[player] = chosen
            # Filling the tables evenly leaves the last players a choice.
            open_tables.remove(chosen)
            if len(tables[chosen]) < shape[chosen]:
                open_tables.append(chosen)
