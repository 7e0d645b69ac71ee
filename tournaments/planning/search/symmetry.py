"""Symmetries that turn a few base tables into a whole plan, so that only those need be searched for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod

from tournaments.planning.finite_fields import prime_powers
from tournaments.planning.problem import Plan

Group = tuple[int, ...]
"""A product of cyclic groups, by their orders."""
Move = list[int]
"""Where each player goes."""


@dataclass(frozen=True)
class Symmetry:
    shape: tuple[int, ...]
    across: Group
    """Turns a base round into other rounds."""
    within: Group
    """Turns a base table into other tables of its round."""
    still: int
    """The last this many players are not moved by `across`."""
    base_rounds: int
    whole_rounds: int = 0
    """Further rounds, whose base tables both groups turn into tables of the same round."""

    @property
    def players(self) -> int:
        return sum(self.shape)

    @property
    def rounds(self) -> int:
        return self.base_rounds * prod(self.across) + self.whole_rounds

    @property
    def base_seats(self) -> int:
        return self.players * self.rounds // (prod(self.across) * prod(self.within))

    @cached_property
    def moves(self) -> list[Move]:
        """Both groups together. Those of `within` come first; each further run is one round on."""
        width, turns = prod(self.within), prod(self.across)
        moving = self.players - self.still
        return [
            [
                (p - p % (width * turns) + turn[p // width % turns] * width if p < moving else p - p % width)
                + slide[p % width]
                for p in range(self.players)
            ]
            for turn in _addition_table(self.across)
            for slide in _addition_table(self.within)
        ]

    def stabilisers(self) -> list[list[Move]]:
        """For each base round, the moves that keep it as it is."""
        return [self.moves[: prod(self.within)]] * self.base_rounds + [self.moves] * self.whole_rounds

    def develop(self, base: Plan) -> Plan:
        return [
            [
                [move[p] for p in table]
                for table in tables
                for move in self.moves[first : first + len(keeping)]
            ]
            for tables, keeping in zip(base, self.stabilisers(), strict=True)
            for first in range(0, len(self.moves), len(keeping))
        ]

    def leaves_room(self, cap: int) -> bool:
        """Whether there are pairs enough for nobody to meet more than `cap` times."""
        width, turns, moving = prod(self.within), prod(self.across), self.players - self.still
        meetings = self.rounds * sum(comb(size, 2) for size in self.shape)
        of_still = self.rounds * self.still * (self.shape[-1] - 1)
        strangers = width - 1
        if cap == 1:
            # A move that undoes itself brings a pair together twice or never.
            halves = [2 ** sum(order % 2 == 0 for order in group) for group in (self.across, self.within)]
            strangers += (halves[0] - 1) * halves[1]
        if turns <= cap:
            return meetings <= cap * self.players * (self.players - width) // 2
        return (
            self.still <= len(self.shape)
            and of_still <= cap * self.still * moving
            and meetings - self.rounds * self.still * (self.shape[0] - 1)
            <= cap * moving * (moving - 1 - strangers) // 2
        )


def symmetries(shape: list[int], rounds: int, spare_rounds: int) -> Iterator[Symmetry]:
    """All that give these tables for the rounds, or for a few more."""
    players, counts = sum(shape), Counter(shape).values()
    for width in range(1, len(shape) + 1):
        if any(count % width for count in counts):
            continue
        for turns in range(1 if width > 1 else 2, rounds + spare_rounds + 1):
            order = width * turns
            layouts = []
            if -rounds % turns <= spare_rounds:
                stills = range(players % order, min(len(shape), players - order) + 1, order)
                layouts += [(still, -(-rounds // turns), 0) for still in stills if turns > 1 or not still]
            if turns > 1 and not any(count % order for count in counts):
                layouts += [(0, n, rounds - n * turns) for n in range(1, (rounds - 1) // turns + 1)][-2:]
            for layout in layouts:
                for across in _groups(turns):
                    for within in _groups(width):
                        yield Symmetry(tuple(shape), across, within, *layout)


def _groups(order: int) -> list[Group]:
    """The cyclic group, and the product of groups of prime order if that is another."""
    factors = prime_powers(order)
    primes = tuple(prime for prime, exponent in factors for _ in range(exponent))
    return [(order,), primes] if len(primes) > len(factors) else [(order,)]


def _addition_table(group: Group) -> list[list[int]]:
    table = [[0]]
    for order in group:
        table = [
            [high * order + (a + b) % order for high in row for b in range(order)]
            for row in table
            for a in range(order)
        ]
    return table
