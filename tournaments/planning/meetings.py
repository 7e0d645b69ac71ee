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


def count_meetings(rounds: Iterable[Tables | PlayedRound]) -> Meetings:
    met: Counter[tuple[int, int]] = Counter()
    for round_ in rounds:
        for table in round_.tables if isinstance(round_, PlayedRound) else round_:
            met.update(combinations(sorted(table), 2))
    repeated = sorted((-times, pair) for pair, times in met.items() if times > 1)
    return Meetings(
        repeats=met.total() - len(met),
        max_meetings=max(met.values(), default=0),
        repeated_pairs={pair: -times for times, pair in repeated},
    )
