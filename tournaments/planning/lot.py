"""Drawing lots: seeded random choices that come out the same on every machine."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Lot:
    """Python promises a stable stream for `random()` alone, so `shuffle` and `choice` are not used."""

    def __init__(self, seed: int) -> None:
        self._draw = Random(seed).random

    def below(self, limit: int) -> int:
        return int(self._draw() * limit)

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _item: self._draw())
