"""Who has sat with whom, and how often."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

Tables = Sequence[Sequence[int]]


class PlayedRound(NamedTuple):
    """A round that can no longer change: ids by table and seat. They may include players who have left."""

    tables: Tables
    byes: Sequence[int] = ()


class Meetings(NamedTuple):
    repeats: int
    """Over all pairs, the meetings beyond the first."""
    max_meetings: int
    repeated_pairs: dict[tuple[int, int], int]
    """How often each pair meets that does so more than once: lower id first, most meetings first."""


def pair_meetings(rounds: Iterable[Tables]) -> Counter[tuple[int, int]]:
    return Counter(pair for tables in rounds for table in tables for pair in combinations(sorted(table), 2))


def count_meetings(rounds: Iterable[Tables | PlayedRound]) -> Meetings:
    met = pair_meetings(one.tables if isinstance(one, PlayedRound) else one for one in rounds)
    repeated = sorted((-times, pair) for pair, times in met.items() if times > 1)
    return Meetings(
        repeats=met.total() - len(met),
        max_meetings=max(met.values(), default=0),
        repeated_pairs={pair: -times for times, pair in repeated},
    )
