"""Who sits at which semi-final, and who goes on to the final."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import ceil
from typing import TypeVar

T = TypeVar("T")


def semi_final_count(players: int, table_size: int) -> int:
    """The fewest tables that seat them, with nobody alone at one."""
    return max(1, min(ceil(players / table_size), players // 2))


def seed_tables(seeds: Sequence[T], table_size: int) -> list[list[T]]:
    """Deal the seeds, best first, across the tables and back: 1, 8, 9 and 16 share the first of four.

    At tables of two, the last of an odd number is left out.
    """
    count = semi_final_count(len(seeds), table_size)
    tables: list[list[T]] = [[] for _table in range(count)]
    for number, seed in enumerate(seeds[: count * table_size]):
        lap, step = divmod(number, count)
        tables[count - 1 - step if lap % 2 else step].append(seed)
    return tables


def going_through(best_first: Sequence[tuple[T, Hashable]], seats: int) -> list[T]:
    """Each player comes with their table. Every table's best goes, then its second, while seats last."""
    ahead: Counter[Hashable] = Counter()
    ranked = []
    for position, (_player, table) in enumerate(best_first):
        ranked.append((ahead[table], position))
        ahead[table] += 1
    return [best_first[position][0] for _ahead, position in sorted(ranked)[:seats]]
