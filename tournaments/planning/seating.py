"""Seating for all remaining rounds at once."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from random import Random

from tournaments.planning.meetings import PlayedRound
from tournaments.planning.sizes import table_sizes


def plan_rounds(
    players: Sequence[int],
    table_size: int,
    rounds: int,
    *,
    history: Sequence[PlayedRound] = (),
    apart: Collection[tuple[int, int]] = (),
    seed: int = 0,
) -> list[list[list[int]]]:
    """Ids by round, table and seat. A player with a bye is in no table."""
    lot = Random(seed)
    sizes = table_sizes(len(players), table_size)
    met = Counter(frozenset(p) for r in history for table in r.tables for p in combinations(table, 2))
    met.update({frozenset(pair): 1000 for pair in apart})
    byes = Counter(player for played in history for player in played.byes)
    plan = []
    for _ in range(rounds):
        waiting = sorted(sorted(players), key=lambda player: (-byes[player], lot.random()))
        byes.update(waiting[sum(sizes) :])
        tables: list[list[int]] = [[] for _ in sizes]
        for player in waiting[: sum(sizes)]:
            free = [table for table, size in zip(tables, sizes, strict=True) if len(table) < size]
            min(free, key=lambda table: sum(met[frozenset((player, o))] for o in table)).append(player)
        met.update(frozenset(pair) for table in tables for pair in combinations(table, 2))
        plan.append(tables)
    return plan
