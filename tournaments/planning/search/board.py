"""A plan under repair: its meetings and their prices, kept up to date as players change tables."""

from itertools import combinations
from typing import NamedTuple

from tournaments.planning.problem import Plan, PlanScore, Problem

_APART_COST = 200
_BYE_COST = 400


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
        self._named_meetings = 0
        self._repeats = problem.met.total() - len(problem.met)
        self._pairs_by_meetings = [0] * (longest + 2)
        for (a, b), meetings in problem.met.items():
            self.joining[a][b] = self.joining[b][a] = self._pair_cost[meetings]
            self._pairs_by_meetings[meetings] += 1
        for a, b in problem.apart:
            self.joining[a][b] = self.joining[b][a] = self.joining[a][b] + _APART_COST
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
        return PlanScore(byes, self._named_meetings, most, self._repeats, self.unfairness - byes, gap)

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
        pair_cost, staying = (
            self.joining[a][b] - self._pair_cost[after + 1] + self._pair_cost[after],
            self.staying,
        )
        if after:
            self._repeats -= 1
            self._pairs_by_meetings[after] += 1
            fall = self._pair_cost[after] - self._pair_cost[after - 1]
            for other_round in rounds:
                staying[other_round][a] -= fall
                staying[other_round][b] -= fall
        self._pairs_by_meetings[after + 1] -= 1
        self._named_meetings -= pair in self._named
        staying[round_][a] -= pair_cost
        staying[round_][b] -= pair_cost
        self.joining[a][b] = self.joining[b][a] = pair_cost
