"""From results to places."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Protocol


class Comparable(Protocol):
    def __lt__(self, other: Any, /) -> bool: ...


def places(keys: Sequence[Comparable]) -> list[int]:
    """The place of each key, in the order given. Higher is better, and equals share: 1, 2, 2, 4."""
    best_first = sorted(range(len(keys)), key=keys.__getitem__, reverse=True)
    found = [1] * len(keys)
    for position in range(1, len(keys)):
        above, this = best_first[position - 1], best_first[position]
        found[this] = position + 1 if keys[this] < keys[above] else found[above]
    return found


def percent_beaten(own: Comparable, opponents: Sequence[Comparable]) -> Fraction:
    """The score by table place, from 0 to 100. A tie counts half, and a bye (no opponents) gives 50."""
    if not opponents:
        return Fraction(50)
    halves = sum(2 if other < own else 0 if own < other else 1 for other in opponents)
    return Fraction(50 * halves, len(opponents))
