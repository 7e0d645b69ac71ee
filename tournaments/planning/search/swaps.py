"""Tabu search: swap two players within a round, and leave them there for a few moves."""

from itertools import combinations
from typing import NamedTuple

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, PlanScore, Problem

_APART_COST = 200
_TEAM_COST = 60
_BYE_COST = 400
_SEATS_TRIED = 12
_PARTNERS_TRIED = 120
_TABU_MOVES = 2
_INFINITY = 1 << 60


class Costs(NamedTuple):
    """The costs that guide a search. The plan that is kept is still chosen by its `PlanScore`."""

    cap: int
    """The most meetings that a pair should have."""
    excess: int
    repeat: int
    unfair: int = 0

    def of_meeting_after(self, meetings: int) -> int:
        return self.repeat * (meetings > 0) + self.excess * max(0, meetings + 1 - self.cap)


class SwapState:
    """A plan with its meetings and their costs, kept up to date as players are swapped."""

    def __init__(self, problem: Problem, plan: Plan, costs: Costs) -> None:
        players = range(problem.players)
        longest = len(problem.history) + problem.rounds
        self.problem = problem
        self.plan = [[list(table) for table in tables] for tables in plan]
        self.table_of = [[0] * problem.players for _ in plan]
        self.small_table_turns = problem.turns_after(plan)
        self.unfairness = problem.unfairness(self.small_table_turns)
        self.unfair_cost = _BYE_COST if problem.has_bye else costs.unfair
        self.joining = [[0] * problem.players for _ in players]
        """For each pair, the cost of one more meeting."""
        self.staying = [[0] * problem.players for _ in plan]
        """For each round and player, what leaving the table would save."""
        self._pair_cost = [costs.of_meeting_after(meetings) for meetings in range(longest + 2)]
        self._rounds_met: dict[tuple[int, int], list[int]] = {}
        self._played = dict(problem.met)
        self._named = set(problem.apart)
        self._teammates = problem.teammates
        self._named_meetings = self._team_meetings = 0
        self._repeats = problem.met.total() - len(problem.met)
        self._pairs_by_meetings = [0] * (longest + 2)
        for (a, b), meetings in problem.met.items():
            self.joining[a][b] = self.joining[b][a] = self._pair_cost[meetings]
            self._pairs_by_meetings[meetings] += 1
        for a, b in problem.apart:
            self.joining[a][b] = self.joining[b][a] = self.joining[a][b] + _APART_COST
        for a, b in problem.teammates:
            self.joining[a][b] = self.joining[b][a] = self.joining[a][b] + _TEAM_COST
        for round_, tables in enumerate(self.plan):
            for index, table in enumerate(tables):
                for player in table:
                    self.table_of[round_][player] = index
                for a, b in combinations(table, 2):
                    self._meet(round_, a, b)

    def score(self) -> PlanScore:
        most = len(self._pairs_by_meetings) - 1
        while not self._pairs_by_meetings[most]:
            most -= 1
        byes = self.unfairness if self.problem.has_bye else 0
        gap = max(self.small_table_turns) - min(self.small_table_turns) if self.unfairness else 0
        return PlanScore(
            byes, self._named_meetings, self._team_meetings, most, self._repeats, self.unfairness - byes, gap
        )

    def swap(self, round_: int, a: int, b: int) -> None:
        table_of = self.table_of[round_]
        table_a, table_b = self.plan[round_][table_of[a]], self.plan[round_][table_of[b]]
        table_a.remove(a)
        table_b.remove(b)
        for table, leaver, joiner in ((table_a, a, b), (table_b, b, a)):
            for other in table:
                self._part(round_, leaver, other)
                self._meet(round_, joiner, other)
        table_a.append(b)
        table_b.append(a)
        table_of[a], table_of[b] = table_of[b], table_of[a]
        if len(table_a) != len(table_b):
            relieved, burdened = (a, b) if len(table_a) < len(table_b) else (b, a)
            self.unfairness += self.small_table_turns[burdened] - self.small_table_turns[relieved] + 1
            self.small_table_turns[relieved] -= 1
            self.small_table_turns[burdened] += 1

    def _meet(self, round_: int, a: int, b: int) -> None:
        pair = (a, b) if a < b else (b, a)
        rounds = self._rounds_met.setdefault(pair, [])
        before = len(rounds) + self._played.get(pair, 0)
        pair_cost, staying = self.joining[a][b], self.staying
        if before:
            self._repeats += 1
            self._pairs_by_meetings[before] -= 1
            rise = self._pair_cost[before] - self._pair_cost[before - 1]
            for other_round in rounds:
                staying[other_round][a] += rise
                staying[other_round][b] += rise
        self._pairs_by_meetings[before + 1] += 1
        self._named_meetings += pair in self._named
        self._team_meetings += pair in self._teammates
        rounds.append(round_)
        staying[round_][a] += pair_cost
        staying[round_][b] += pair_cost
        self.joining[a][b] = self.joining[b][a] = (
            pair_cost + self._pair_cost[before + 1] - self._pair_cost[before]
        )

    def _part(self, round_: int, a: int, b: int) -> None:
        pair = (a, b) if a < b else (b, a)
        rounds = self._rounds_met[pair]
        rounds.remove(round_)
        after = len(rounds) + self._played.get(pair, 0)
        pair_cost = self.joining[a][b] - self._pair_cost[after + 1] + self._pair_cost[after]
        staying = self.staying
        if after:
            self._repeats -= 1
            self._pairs_by_meetings[after] += 1
            fall = self._pair_cost[after] - self._pair_cost[after - 1]
            for other_round in rounds:
                staying[other_round][a] -= fall
                staying[other_round][b] -= fall
        self._pairs_by_meetings[after + 1] -= 1
        self._named_meetings -= pair in self._named
        self._team_meetings -= pair in self._teammates
        staying[round_][a] -= pair_cost
        staying[round_][b] -= pair_cost
        self.joining[a][b] = self.joining[b][a] = pair_cost


def improve(
    problem: Problem, plan: Plan, costs: Costs, *, goal: PlanScore, steps: int, lot: Lot
) -> tuple[Plan, PlanScore]:
    """The best plan that the search finds. A step is about the work of costing one swap."""
    state = SwapState(problem, plan, costs)
    best, best_score, changed_rounds = list(plan), state.score(), set()
    tabu_until = [[0] * problem.players for _ in plan]
    fair = min(problem.fair_turns)
    costly: list[tuple[int, int]] = []
    move = listed_until = 0
    while steps > 0 and best_score > goal:
        move += 1
        # A long list of costly seats stays accurate enough for several moves.
        if move > listed_until:
            costly = _costly_seats(state, fair, lot)
            listed_until = move + len(costly) // (4 * _SEATS_TRIED)
            steps -= problem.players * problem.rounds // 3
        if not costly:
            break
        tried = costly if len(costly) <= _SEATS_TRIED else [lot.pick(costly) for _ in range(_SEATS_TRIED)]
        swaps, looked_at = _cheapest_swaps(state, tried, tabu_until, move, lot)
        steps -= looked_at * (15 + min(problem.players, _PARTNERS_TRIED)) + 35 * problem.shape[0]
        if not swaps:
            continue
        round_, a, b = lot.pick(swaps)
        state.swap(round_, a, b)
        changed_rounds.add(round_)
        tabu_until[round_][a] = move + 1 + lot.below(_TABU_MOVES)
        tabu_until[round_][b] = move + 1 + lot.below(_TABU_MOVES)
        if (score := state.score()) < best_score:
            best_score = score
            while changed_rounds:
                round_ = changed_rounds.pop()
                best[round_] = [list(table) for table in state.plan[round_]]
    return best, best_score


def _costly_seats(state: SwapState, fair: int, lot: Lot) -> list[tuple[int, int]]:
    """The (round, player) pairs to try moving. The more a seat costs, the likelier it is listed."""
    least = 1 + lot.below(max(map(max, state.staying)))
    costly = [
        (round_, player)
        for round_, costs in enumerate(state.staying)
        for player, cost_of in enumerate(costs)
        if cost_of >= least
    ]
    if state.unfairness and state.unfair_cost and (not costly or lot.below(2)):
        shape = state.problem.shape
        unfairly_seated = [
            player
            for player, turns_had in enumerate(state.small_table_turns)
            if not fair <= turns_had <= fair + 1
        ]
        costly += [
            (round_, player)
            for player in unfairly_seated
            for round_, table_of in enumerate(state.table_of)
            if (shape[table_of[player]] < shape[0]) == (state.small_table_turns[player] > fair)
        ]
    return costly


def _cheapest_swaps(
    state: SwapState, costly: list[tuple[int, int]], tabu_until: list[list[int]], move: int, lot: Lot
) -> tuple[list[tuple[int, int, int]], int]:
    """The cheapest (round, player, player) swaps, and how many seats were examined. It stops at a gain."""
    joining, small_table_turns, unfair_cost = state.joining, state.small_table_turns, state.unfair_cost
    tables_tried = _PARTNERS_TRIED // state.problem.shape[0]
    lowest = _INFINITY
    cheapest: list[tuple[int, int, int]] = []
    for looked_at, (round_, a) in enumerate(costly):
        if lowest < -unfair_cost:
            return cheapest, looked_at
        tabu, staying, tables = tabu_until[round_], state.staying[round_], state.plan[round_]
        if tabu[a] >= move:
            continue
        own_table = tables[state.table_of[round_][a]]
        with_a = joining[a]
        with_mates = [joining[mate] for mate in own_table if mate != a]
        if len(tables) > tables_tried:
            tables = [lot.pick(tables) for _ in range(tables_tried)]
        for table in tables:
            if table is own_table:
                continue
            moving_a = -staying[a]
            for b in table:
                moving_a += with_a[b]
            unfair = unfair_cost * (len(table) - len(own_table))
            for b in table:
                change = moving_a - with_a[b] - staying[b]
                if unfair:
                    change += unfair * (small_table_turns[b] - small_table_turns[a]) + unfair_cost
                if change > lowest or tabu[b] >= move:
                    continue
                for with_mate in with_mates:
                    change += with_mate[b]
                if change < lowest:
                    lowest, cheapest = change, [(round_, a, b)]
                elif change == lowest:
                    cheapest.append((round_, a, b))
    return cheapest, len(costly)
