"""Keeping the best plan found so far, and improving each candidate by swaps."""

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, PlanScore, Problem, lower_bound
from tournaments.planning.search.reuse import fill
from tournaments.planning.search.swaps import Costs, improve

_INFINITY = 1 << 60


class PlanTracker:
    """Holds the best plan so far. Once that reaches the lower bound, it ignores further candidates."""

    def __init__(self, problem: Problem, lot: Lot) -> None:
        self.problem, self.lot = problem, lot
        self.bound = lower_bound(problem)
        self.best: Plan = []
        self.score = self.bound._replace(unfair_byes=_INFINITY)

    @property
    def is_optimal(self) -> bool:
        return self.score <= self.bound

    @property
    def has_fewest_meetings(self) -> bool:
        """Only the sharing of the smaller tables can still be improved."""
        return self.score[:5] <= self.bound[:5]

    def step_budget(self, steps: int) -> int:
        """How many of these steps to spend: a small problem needs fewer."""
        seats = self.problem.players * self.problem.rounds
        return min(steps, steps * (seats + 40) // 240, 250 * seats**2)

    def try_plan(self, draft: Plan, steps: int = 0) -> None:
        """Complete the draft, spend these steps on it, and keep it if it is the best so far."""
        if not self.is_optimal:
            plan, score = self._improve(fill(self.problem, draft, self.lot), self.step_budget(steps))
            if score < self.score:
                self.best, self.score = plan, score

    def _improve(self, plan: Plan, steps: int) -> tuple[Plan, PlanScore]:
        """Work on each aim in its order. After one that cannot be met, the next gets fewer steps."""
        problem, bound, lot = self.problem, self.bound, self.lot
        score = problem.score(plan)
        if not steps:
            return plan, score
        while score[:4] > bound[:4]:
            cap = max(bound.max_meetings, score.max_meetings - 1)
            goal = bound._replace(max_meetings=cap, repeats=_INFINITY)
            costs = Costs(cap, excess=12, repeat=1)
            plan, score = improve(problem, plan, costs, goal=goal, steps=steps // 2, lot=lot)
            if score > goal:
                steps //= 2
                break
        goal = bound._replace(unfair_tables=_INFINITY)
        if score > goal:
            costs = Costs(score.max_meetings, excess=12, repeat=4, unfair=1)
            plan, score = improve(problem, plan, costs, goal=goal, steps=steps, lot=lot)
            if score > goal:
                steps //= 3
        # The way to a fairer plan often leads through repeats, so they cost little at first, and then more.
        for repeat, unfair in ((1, 2), (2, 1)):
            if score.unfair_tables:
                costs = Costs(score.max_meetings, excess=2, repeat=repeat, unfair=unfair)
                goal = score._replace(unfair_tables=0, widest_gap=0)
                plan, score = improve(problem, plan, costs, goal=goal, steps=steps // 2, lot=lot)
        return plan, score
