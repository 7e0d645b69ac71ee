"""The search for a Swiss round. A player's number is their position in the standings.

It shakes up a few players, swaps until nothing gets cheaper, and goes back if that came out dearer.
"""

from itertools import combinations

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Problem, Round

_STEPS_FOR_EACH_PLAYER = 40_000
_MOST_STEPS = 2_000_000


def seat_neighbours(problem: Problem, lot: Lot) -> Round:
    seating = _Seating(problem)
    if len(problem.shape) == 1:
        return seating.tables
    steps = min(_MOST_STEPS, _STEPS_FOR_EACH_PLAYER * problem.players)
    seating.settle(list(range(problem.players)))
    while seating.steps < steps:
        cost = seating.cost
        seating.swaps.clear()
        a, shaken = lot.below(problem.players), []
        for _ in range(2 + lot.below(3)):
            b = lot.pick(seating.near(a))
            if seating.table_of[a] != seating.table_of[b]:
                shaken += seating.swap(a, b)
            a = lot.pick(seating.tables[seating.table_of[a]])
        seating.settle(lot.shuffled(shaken))
        if seating.cost > cost:
            for a, b in seating.swaps[::-1]:
                seating.swap(a, b)
    return seating.tables


class _Seating:
    def __init__(self, problem: Problem) -> None:
        players, seats = problem.players, problem.shape[0]
        # Each unit outweighs all that the later aims can add up to, so one sum keeps them in order.
        distance = players * len(problem.history) + 1
        bye = distance * players * players * seats
        again = bye * players if problem.has_bye else bye
        self._repeat = again * players * seats * len(problem.history) ** 2
        named = self._repeat * players * seats
        self._price = [[distance * abs(a - b) for b in range(players)] for a in range(players)]
        for (a, b), times in problem.met.items():
            self._raise_price(a, b, self._repeat + again * (times * times - 1))
        for a, b in problem.apart:
            self._raise_price(a, b, named)
        # Of those whose turn it is, the bye goes to the lowest in the standings who leaves no more repeats.
        self._burden = [
            burden * named * players - bye * player if problem.has_bye else burden
            for player, burden in enumerate(problem.burdens)
        ]
        self._reach = seats * (len(problem.history) + 3)
        self.tables = _in_order(problem)
        self._small = [len(table) < seats for table in self.tables]
        self.table_of = {player: index for index, table in enumerate(self.tables) for player in table}
        self._staying = [0] * players
        self.cost = self.steps = 0
        self.swaps: list[tuple[int, int]] = []
        for index in range(len(self.tables)):
            self._count(index, 1)

    def near(self, player: int) -> range:
        """Those worth swapping with: anyone, for a player who is in a repeat."""
        everyone = range(len(self._price))
        if self._staying[player] >= self._repeat:
            return everyone
        return everyone[max(0, player - self._reach) : player + self._reach + 1]

    def swap(self, a: int, b: int) -> list[int]:
        """Returns everyone at the two tables."""
        here, there = self.table_of[a], self.table_of[b]
        for index, leaver, comer in ((here, a, b), (there, b, a)):
            self._count(index, -1)
            self.tables[index][self.tables[index].index(leaver)] = comer
            self.table_of[comer] = index
            self._count(index, 1)
        self.swaps.append((a, b))
        return self.tables[here] + self.tables[there]

    def settle(self, unsettled: list[int]) -> None:
        self.steps += 20
        while unsettled:
            a = unsettled.pop()
            b = self._best_partner(a)
            if b != a:
                unsettled += [player for player in self.swap(a, b) if player not in unsettled]

    def _best_partner(self, a: int) -> int:
        """Whom `a` gains most by swapping with, or `a` if there is nobody."""
        price, staying, here = self._price, self._staying, self.table_of[a]
        with_a, with_mates = price[a], [price[mate] for mate in self.tables[here] if mate != a]
        best, lowest, near = a, 0, self.near(a)
        self.steps += 10 + 2 * len(near)
        for there in dict.fromkeys(map(self.table_of.__getitem__, near)):
            if there == here:
                continue
            table = self.tables[there]
            moving_a = sum(map(with_a.__getitem__, table)) - staying[a]
            burdening = self._small[there] - self._small[here]
            for b in table:
                change = moving_a - with_a[b] - staying[b]
                if burdening:
                    change += burdening * (self._burden[a] - self._burden[b])
                if change < lowest:
                    for with_mate in with_mates:
                        change += with_mate[b]
                    if change < lowest:
                        best, lowest = b, change
        return best

    def _count(self, index: int, sign: int) -> None:
        table = self.tables[index]
        self.steps += len(table) ** 2 // 2
        for a, b in combinations(table, 2):
            price = sign * self._price[a][b]
            self._staying[a] += price
            self._staying[b] += price
            self.cost += price
        if self._small[index]:
            self.cost += sign * sum(self._burden[player] for player in table)

    def _raise_price(self, a: int, b: int, amount: int) -> None:
        self._price[a][b] = self._price[b][a] = self._price[a][b] + amount


def _in_order(problem: Problem) -> Round:
    """Down the standings, with the smaller tables wherever their players have sat at them least."""
    shape, burdens = problem.shape, problem.burdens
    large, small = shape[0], shape[-1]
    # For so many large and so many small tables filled: the least burden, and the sizes that give it.
    ways: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, 0): (0, ())}
    larger = shape.count(large)
    for larges in range(larger + 1):
        for smalls in range(len(shape) - larger + 1):
            seated, options = larges * large + smalls * small, []
            if smalls:
                burden, sizes = ways[larges, smalls - 1]
                options.append((burden + sum(burdens[seated - small : seated]), (*sizes, small)))
            if larges:
                burden, sizes = ways[larges - 1, smalls]
                options.append((burden, (*sizes, large)))
            if options:
                ways[larges, smalls] = min(options, key=lambda option: option[0])
    ranks = iter(range(problem.players))
    return [[next(ranks) for _ in range(size)] for size in ways[larger, len(shape) - larger][1]]
