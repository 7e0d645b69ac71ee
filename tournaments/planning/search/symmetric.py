"""Searching for symmetric plans: many symmetries briefly, and the promising ones for longer."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, Round
from tournaments.planning.search.reuse import leave_out
from tournaments.planning.search.swaps import Costs
from tournaments.planning.search.symmetry import Move, Symmetry, symmetries
from tournaments.planning.search.tracker import PlanTracker

_SEATS_TRIED = 6
_TABU_MOVES = 2
_INFINITY = 1 << 60
_Change = tuple[int, int, int, int, int]
"""In a base round, two players leave their tables and these two take their seats."""
_MAX_PLAYERS = 160
_MAX_BASE_SEATS = 130
_SEARCHES_BY_STAGE = (24, 8, 3)
"""How many symmetries are searched in each stage."""


class BaseRoundSearch:
    """Tabu search among the base tables of one symmetry. `run` can be called again, to continue it.

    The symmetry sorts all pairs into orbits whose pairs meet equally often, so meetings are counted by orbit.
    """

    def __init__(self, symmetry: Symmetry, costs: Costs, lot: Lot) -> None:
        self.symmetry, self._lot = symmetry, lot
        stabilisers = symmetry.stabilisers()
        self._images = [list(zip(*keeping, strict=True)) for keeping in stabilisers]
        self._base = [self._random_round(keeping) for keeping in stabilisers]
        self._orbit, sizes = _pair_orbits(symmetry)
        self._uses = [0] * len(sizes)
        most_uses = symmetry.base_seats * symmetry.shape[0] // 2 + 1
        by_size = {size: _orbit_costs(size, len(symmetry.moves), most_uses, costs) for size in set(sizes)}
        self._cost_of = [by_size[size] for size in sizes]
        self._cost = 0
        for tables in self._base:
            for table in tables:
                for a, b in combinations(table, 2):
                    self._cost += self._join(a, [b])
        self._tabu_until = [[0] * symmetry.players for _ in self._base]
        self._moves_made = self._last_gain = 0
        self.lowest_cost, self._best = _INFINITY, self._base
        self._keep_if_best()

    @property
    def is_stalled(self) -> bool:
        """Whether it has gone so long without improving that more steps are unlikely to help."""
        return self._moves_made - self._last_gain > self.symmetry.base_seats**3 // 12

    def best_plan(self) -> Plan:
        return self.symmetry.develop(self._best)

    def run(self, steps: int, good_enough: int) -> None:
        lot, seats = self._lot, self.symmetry.shape[0]
        while steps > 0 and self.lowest_cost > good_enough and not self.is_stalled:
            self._moves_made += 1
            lowest, changes = _INFINITY, []
            for round_, table, a in self._costly_seats():
                steps -= (3 + seats) * (2 * sum(map(len, self._base[round_])) + self.symmetry.players) // 4
                cost, found = self._cheapest_changes(round_, table, a, lowest)
                if cost < lowest:
                    lowest, changes = cost, found
                else:
                    changes += found
            steps -= 30 * seats
            if changes:
                self._make(*lot.pick(changes))
                self._cost += lowest
                self._keep_if_best()

    def _random_round(self, keeping: list[Move]) -> Round:
        """One player from each orbit, at tables of the right sizes."""
        firsts = [p for p in range(self.symmetry.players) if p == min(move[p] for move in keeping)]
        players = [self._lot.pick(keeping)[p] for p in self._lot.shuffled(firsts)]
        return [[players.pop() for _ in range(size)] for size in self.symmetry.shape[:: len(keeping)]]

    def _costly_seats(self) -> list[tuple[int, list[int], int]]:
        """A few random seats that cost something, and whose players are not tabu."""
        lot, cost_of, uses = self._lot, self._cost_of, self._uses
        drawn = []
        for _ in range(4 * _SEATS_TRIED):
            round_ = lot.below(len(self._base))
            table = lot.pick(self._base[round_])
            a = lot.pick(table)
            orbits = [self._orbit[a][b] for b in table if b != a]
            seat = (round_, table, a)
            if (
                self._tabu_until[round_][a] < self._moves_made
                and any(cost_of[orbit][uses[orbit] - 1] for orbit in orbits)
                and seat not in drawn
            ):
                drawn.append(seat)
                if len(drawn) == _SEATS_TRIED:
                    break
        return drawn

    def _cheapest_changes(
        self, round_: int, own: list[int], a: int, lowest: int
    ) -> tuple[int, list[_Change]]:
        """Those that move `a` and cost no more than `lowest`."""
        images, tabu = self._images[round_], self._tabu_until[round_]
        mates = [p for p in own if p != a]
        changes: list[_Change] = []
        saved_a = self._leave(a, mates)
        if len(images[a]) > 1:
            cost, new_a = self._best_image([p for p in images[a] if p != a], mates, lowest + saved_a)
            if cost - saved_a <= lowest:
                lowest, changes = cost - saved_a, [(round_, a, new_a, a, new_a)]
        for table in self._base[round_]:
            if table is own:
                continue
            for b in table:
                if tabu[b] >= self._moves_made:
                    continue
                others = [p for p in table if p != b]
                saved = saved_a + self._leave(b, others)
                cost, new_b = self._best_image(images[b], mates, lowest + saved)
                if cost - saved <= lowest:
                    self._join(new_b, mates)
                    more, new_a = self._best_image(images[a], others, lowest + saved - cost)
                    self._leave(new_b, mates)
                    if cost + more - saved < lowest:
                        lowest, changes = cost + more - saved, []
                    if cost + more - saved == lowest:
                        changes.append((round_, a, new_b, b, new_a))
                self._join(b, others)
        self._join(a, mates)
        return lowest, changes

    def _best_image(self, images: Sequence[int], table: list[int], limit: int) -> tuple[int, int]:
        """The cheapest of these players to add to the table, if any costs no more than `limit`."""
        cost_of, uses = self._cost_of, self._uses
        best = (2 * _INFINITY, -1)
        for player in images:
            orbits, cost = self._orbit[player], 0
            for other in table:
                orbit = orbits[other]
                cost += cost_of[orbit][uses[orbit]]
                if cost > limit:
                    break
            else:
                # Two of the new pairs may lie in one orbit, which only counting them shows.
                self._join(player, table)
                cost = self._leave(player, table)
                if cost <= limit:
                    best, limit = (cost, player), cost - 1
        return best

    def _make(self, round_: int, a: int, for_a: int, b: int, for_b: int) -> None:
        joiner_for = {a: for_a, b: for_b}
        for table, leaver in [(t, p) for t in self._base[round_] for p in t if p in joiner_for]:
            table.remove(leaver)
            self._leave(leaver, table)
            self._join(joiner_for[leaver], table)
            table.append(joiner_for[leaver])
            self._tabu_until[round_][table[-1]] = self._moves_made + self._lot.below(_TABU_MOVES)

    def _join(self, player: int, table: list[int]) -> int:
        orbits, cost_of, uses, cost = self._orbit[player], self._cost_of, self._uses, 0
        for other in table:
            orbit = orbits[other]
            cost += cost_of[orbit][uses[orbit]]
            uses[orbit] += 1
        return cost

    def _leave(self, player: int, table: list[int]) -> int:
        orbits, cost_of, uses, saved = self._orbit[player], self._cost_of, self._uses, 0
        for other in table:
            orbit = orbits[other]
            uses[orbit] -= 1
            saved += cost_of[orbit][uses[orbit]]
        return saved

    def _keep_if_best(self) -> None:
        if self._cost < self.lowest_cost:
            self.lowest_cost, self._last_gain = self._cost, self._moves_made
            self._best = [[list(table) for table in tables] for tables in self._base]


def _pair_orbits(symmetry: Symmetry) -> tuple[list[list[int]], list[int]]:
    """The orbit of each pair, and the size of each orbit."""
    orbit = [[-1] * symmetry.players for _ in range(symmetry.players)]
    sizes: list[int] = []
    for a, b in combinations(range(symmetry.players), 2):
        if orbit[a][b] < 0:
            sizes.append(0)
            for move in symmetry.moves:
                if orbit[move[a]][move[b]] < 0:
                    orbit[move[a]][move[b]] = orbit[move[b]][move[a]] = len(sizes) - 1
                    sizes[-1] += 1
    return orbit, sizes


def _orbit_costs(size: int, moves: int, most_uses: int, costs: Costs) -> list[int]:
    """What each further base pair in an orbit costs. In a short orbit, one makes several meetings."""
    meetings = moves // size
    return [
        size * sum(map(costs.of_meeting_after, range(use * meetings, (use + 1) * meetings)))
        for use in range(most_uses)
    ]


def try_symmetric_plans(tracker: PlanTracker, steps: int) -> None:
    problem = tracker.problem
    if tracker.is_optimal or problem.players > _MAX_PLAYERS or problem.rounds < 3:
        return
    cap = max(tracker.bound.max_meetings, tracker.score.max_meetings - 1)
    costs = Costs(cap, excess=2, repeat=1)
    searches = []
    for symmetry in _candidates(tracker, cap)[
        : min(_SEARCHES_BY_STAGE[0], steps // problem.players**2 // 12)
    ]:
        searches.append(BaseRoundSearch(symmetry, costs, tracker.lot))
    for count in _SEARCHES_BY_STAGE:
        searches = [search for search in searches if not search.is_stalled][:count]
        seats = sum(search.symmetry.base_seats for search in searches)
        for search in searches:
            share = steps * search.symmetry.base_seats // seats // len(_SEARCHES_BY_STAGE)
            search.run(share, good_enough=_good_enough(tracker, search))
            tracker.try_plan(leave_out(search.best_plan()[: problem.rounds], problem.players))
            if tracker.is_optimal:
                return
        searches = _most_promising_first(searches)


def _most_promising_first(searches: list[BaseRoundSearch]) -> list[BaseRoundSearch]:
    """Alternately the best plan, the cheapest base tables, and the simplest symmetry.

    A simple symmetry often looks poor until the very move that solves it.
    """
    by_plan = sorted(searches, key=lambda search: search.lowest_cost)
    by_base = sorted(searches, key=lambda search: Fraction(search.lowest_cost, len(search.symmetry.moves)))
    plain = sorted(searches, key=lambda search: _complexity(search.symmetry))
    return list(dict.fromkeys(chain.from_iterable(zip(by_plan, by_base, plain, strict=True))))


def _complexity(symmetry: Symmetry) -> tuple[int, ...]:
    return max(symmetry.within), symmetry.base_seats, symmetry.rounds, symmetry.still


def _good_enough(tracker: PlanTracker, search: BaseRoundSearch) -> int:
    return tracker.bound.repeats if search.symmetry.players == tracker.problem.players else 0


def _candidates(tracker: PlanTracker, cap: int) -> list[Symmetry]:
    """The smallest searches first. An uneven field may also be a full one with players left out."""
    shape, rounds = tracker.problem.shape, tracker.problem.rounds
    shapes = [shape] if shape[0] == shape[-1] else [shape, [shape[0]] * len(shape)]
    found = [
        symmetry
        for sizes in shapes
        for symmetry in symmetries(sizes, rounds, spare_rounds=1 + rounds // 4)
        if symmetry.base_seats <= _MAX_BASE_SEATS and symmetry.leaves_room(cap)
    ]
    return sorted(found, key=lambda symmetry: symmetry.base_seats)
