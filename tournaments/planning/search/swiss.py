"""The search for a Swiss round. A player's number is their position in the standings.

It swaps a few players at random, then swaps until the cost stops falling, and undoes it all if it rose.
"""

from itertools import combinations

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Problem, Round

_STEPS_FOR_EACH_PLAYER = 40_000
_MAX_STEPS = 2_000_000


def seat_neighbours(problem: Problem, lot: Lot) -> Round:
    seating = _Seating(problem)
    if len(problem.shape) == 1:
        return seating.tables
    steps = min(_MAX_STEPS, _STEPS_FOR_EACH_PLAYER * problem.players)
    seating.settle(list(range(problem.players)))
    while seating.steps < steps:
        cost = seating.cost
        seating.swaps.clear()
        a, moved = lot.below(problem.players), []
        for _ in range(2 + lot.below(3)):
            b = lot.pick(seating.near(a))
            if seating.table_of[a] != seating.table_of[b]:
                moved += seating.swap(a, b)
            a = lot.pick(seating.tables[seating.table_of[a]])
        seating.settle(lot.shuffled(moved))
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
        of_a_team = self._repeat * players * seats
        named = of_a_team * players * seats if problem.teams else of_a_team
        self._pair_cost = [[distance * abs(a - b) for b in range(players)] for a in range(players)]
        for (a, b), times in problem.met.items():
            self._raise_cost(a, b, self._repeat + again * (times * times - 1))
        for a, b in problem.teammates:
            self._raise_cost(a, b, of_a_team)
        for a, b in problem.apart:
            self._raise_cost(a, b, named)
        # Of those whose turn it is, the bye goes to the lowest in the standings who leaves no more repeats.
        self._small_table_cost = [
            turns_had * named * players - bye * player if problem.has_bye else turns_had
            for player, turns_had in enumerate(problem.small_table_turns)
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
        """The players to try swapping with: those near in the standings, or anyone to end a repeat."""
        everyone = range(len(self._pair_cost))
        if self._staying[player] >= self._repeat:
            return everyone
        return everyone[max(0, player - self._reach) : player + self._reach + 1]

    def swap(self, a: int, b: int) -> list[int]:
        """Returns everyone at the two tables."""
        here, there = self.table_of[a], self.table_of[b]
        for index, leaver, joiner in ((here, a, b), (there, b, a)):
            self._count(index, -1)
            self.tables[index][self.tables[index].index(leaver)] = joiner
            self.table_of[joiner] = index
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
        pair_cost, staying, here = self._pair_cost, self._staying, self.table_of[a]
        with_a, with_mates = pair_cost[a], [pair_cost[mate] for mate in self.tables[here] if mate != a]
        best, lowest, near = a, 0, self.near(a)
        self.steps += 10 + 2 * len(near)
        for there in dict.fromkeys(map(self.table_of.__getitem__, near)):
            if there == here:
                continue
            table = self.tables[there]
            moving_a = sum(map(with_a.__getitem__, table)) - staying[a]
            size_change = self._small[there] - self._small[here]
            for b in table:
                change = moving_a - with_a[b] - staying[b]
                if size_change:
                    change += size_change * (self._small_table_cost[a] - self._small_table_cost[b])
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
            pair_cost = sign * self._pair_cost[a][b]
            self._staying[a] += pair_cost
            self._staying[b] += pair_cost
            self.cost += pair_cost
        if self._small[index]:
            self.cost += sign * sum(self._small_table_cost[player] for player in table)

    def _raise_cost(self, a: int, b: int, amount: int) -> None:
        self._pair_cost[a][b] = self._pair_cost[b][a] = self._pair_cost[a][b] + amount


def _in_order(problem: Problem) -> Round:
    """Seat in the order of the standings, giving the smaller tables to those who have had them least."""
    shape, small_table_turns = problem.shape, problem.small_table_turns
    large, small = shape[0], shape[-1]
    # By the numbers of large and small tables filled: the lowest total of turns, and the sizes that give it.
    ways: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, 0): (0, ())}
    larger = shape.count(large)
    for larges in range(larger + 1):
        for smalls in range(len(shape) - larger + 1):
            seated, options = larges * large + smalls * small, []
            if smalls:
                turns_had, sizes = ways[larges, smalls - 1]
                options.append((turns_had + sum(small_table_turns[seated - small : seated]), (*sizes, small)))
            if larges:
                turns_had, sizes = ways[larges - 1, smalls]
                options.append((turns_had, (*sizes, large)))
            if options:
                ways[larges, smalls] = min(options, key=lambda option: option[0])
    ranks = iter(range(problem.players))
    return [[next(ranks) for _ in range(size)] for size in ways[larger, len(shape) - larger][1]]
