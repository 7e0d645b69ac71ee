"""The best plan so far, and the ways of bettering it by swaps."""

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, PlanScore, Problem, lower_bound
from tournaments.planning.search.board import Prices
from tournaments.planning.search.filling import fill
from tournaments.planning.search.swaps import improve

_ANY = 1 << 60


class Contest:
    """Once a plan reaches the lower bound, the contest is won and no more work is done."""

    def __init__(self, problem: Problem, lot: Lot) -> None:
        self.problem, self.lot = problem, lot
        self.bound = lower_bound(problem)
        self.best: Plan = []
        self.score = self.bound._replace(unfair_byes=_ANY)

    @property
    def won(self) -> bool:
        return self.score <= self.bound

    @property
    def has_fewest_meetings(self) -> bool:
        """Only the sharing of the smaller tables may still be bettered."""
        return self.score[:4] <= self.bound[:4]

    def worth(self, steps: int) -> int:
        """A small plan has fewer ways to go, and gets fewer of the steps."""
        seats = self.problem.players * self.problem.rounds
        return min(steps, steps * (seats + 40) // 240, 250 * seats**2)

    def enter(self, draft: Plan, steps: int = 0) -> None:
        """Complete the draft, spend these steps on it, and keep it if it is the best so far."""
        if not self.won:
            plan, score = self._polish(fill(self.problem, draft, self.lot), self.worth(steps))
            if score < self.score:
                self.best, self.score = plan, score

    def _polish(self, plan: Plan, steps: int) -> tuple[Plan, PlanScore]:
        """The aims in their order. One that cannot be met leaves fewer steps for the next."""
        problem, bound, lot = self.problem, self.bound, self.lot
        score = problem.score(plan)
        if not steps:
            return plan, score
        while score[:3] > bound[:3]:
            cap = max(bound.max_meetings, score.max_meetings - 1)
            goal = bound._replace(max_meetings=cap, repeats=_ANY)
            prices = Prices(cap, excess=12, repeat=1)
            plan, score = improve(problem, plan, prices, goal=goal, steps=steps // 2, lot=lot)
            if score > goal:
                steps //= 2
                break
        goal = bound._replace(unfair_tables=_ANY)
        if score > goal:
            prices = Prices(score.max_meetings, excess=12, repeat=4, unfair=1)
            plan, score = improve(problem, plan, prices, goal=goal, steps=steps, lot=lot)
            if score > goal:
                steps //= 3
        # A fairer plan often lies beyond a few with a repeat, so repeats are priced low, and then less low.
        for repeat, unfair in ((1, 2), (2, 1)):
            if score.unfair_tables:
                prices = Prices(score.max_meetings, excess=2, repeat=repeat, unfair=unfair)
                goal = score._replace(unfair_tables=0, widest_gap=0)
                plan, score = improve(problem, plan, prices, goal=goal, steps=steps // 2, lot=lot)
        return plan, score
