"""A plan under repair: its meetings and their prices, kept up to date as players change tables."""

from itertools import combinations
from typing import NamedTuple

from tournaments.planning.problem import Plan, PlanScore, Problem

_NAMED_PRICE = 200
_BYE_PRICE = 400


class Prices(NamedTuple):
    """What steers a search. Plans are still judged by their score, so it may pass through worse ones."""

    cap: int
    """The most meetings that a pair should have."""
    excess: int
    repeat: int
    unfair: int = 0

    def of_meeting_after(self, meetings: int) -> int:
        return self.repeat * (meetings > 0) + self.excess * max(0, meetings + 1 - self.cap)


class Board:
    def __init__(self, problem: Problem, plan: Plan, prices: Prices) -> None:
        players = range(problem.players)
        longest = len(problem.history) + problem.rounds
        self.problem = problem
        self.plan = [[list(table) for table in tables] for tables in plan]
        self.table_of = [[0] * problem.players for _ in plan]
        self.burdens = problem.burdens_after(plan)
        self.unfairness = problem.unfairness(self.burdens)
        self.unfair_price = _BYE_PRICE if problem.has_bye else prices.unfair
        self.joining = [[0] * problem.players for _ in players]
        """For each pair, the price of one more meeting."""
        self.staying = [[0] * problem.players for _ in plan]
        """For each round and player, what leaving the table would save."""
        self._price = [prices.of_meeting_after(meetings) for meetings in range(longest + 2)]
        self._rounds_met: dict[tuple[int, int], list[int]] = {}
        self._played = dict(problem.met)
        self._named = set(problem.apart)
        self._named_meetings = 0
        self._repeats = problem.met.total() - len(problem.met)
        self._pairs_by_meetings = [0] * (longest + 2)
        for (a, b), meetings in problem.met.items():
            self.joining[a][b] = self.joining[b][a] = self._price[meetings]
            self._pairs_by_meetings[meetings] += 1
        for a, b in problem.apart:
            self.joining[a][b] = self.joining[b][a] = self.joining[a][b] + _NAMED_PRICE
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
        gap = max(self.burdens) - min(self.burdens) if self.unfairness else 0
        return PlanScore(byes, self._named_meetings, most, self._repeats, self.unfairness - byes, gap)

    def swap(self, round_: int, a: int, b: int) -> None:
        table_of = self.table_of[round_]
        table_a, table_b = self.plan[round_][table_of[a]], self.plan[round_][table_of[b]]
        table_a.remove(a)
        table_b.remove(b)
        for table, leaver, comer in ((table_a, a, b), (table_b, b, a)):
            for other in table:
                self._part(round_, leaver, other)
                self._meet(round_, comer, other)
        table_a.append(b)
        table_b.append(a)
        table_of[a], table_of[b] = table_of[b], table_of[a]
        if len(table_a) != len(table_b):
            relieved, burdened = (a, b) if len(table_a) < len(table_b) else (b, a)
            self.unfairness += self.burdens[burdened] - self.burdens[relieved] + 1
            self.burdens[relieved] -= 1
            self.burdens[burdened] += 1

    def _meet(self, round_: int, a: int, b: int) -> None:
        pair = (a, b) if a < b else (b, a)
        rounds = self._rounds_met.setdefault(pair, [])
        before = len(rounds) + self._played.get(pair, 0)
        price, staying = self.joining[a][b], self.staying
        if before:
            self._repeats += 1
            self._pairs_by_meetings[before] -= 1
            rise = self._price[before] - self._price[before - 1]
            for other_round in rounds:
                staying[other_round][a] += rise
                staying[other_round][b] += rise
        self._pairs_by_meetings[before + 1] += 1
        self._named_meetings += pair in self._named
        rounds.append(round_)
        staying[round_][a] += price
        staying[round_][b] += price
        self.joining[a][b] = self.joining[b][a] = price + self._price[before + 1] - self._price[before]

    def _part(self, round_: int, a: int, b: int) -> None:
        pair = (a, b) if a < b else (b, a)
        rounds = self._rounds_met[pair]
        rounds.remove(round_)
        after = len(rounds) + self._played.get(pair, 0)
        price, staying = self.joining[a][b] - self._price[after + 1] + self._price[after], self.staying
        if after:
            self._repeats -= 1
            self._pairs_by_meetings[after] += 1
            fall = self._price[after] - self._price[after - 1]
            for other_round in rounds:
                staying[other_round][a] -= fall
                staying[other_round][b] -= fall
        self._pairs_by_meetings[after + 1] -= 1
        self._named_meetings -= pair in self._named
        staying[round_][a] -= price
        staying[round_][b] -= price
        self.joining[a][b] = self.joining[b][a] = price
