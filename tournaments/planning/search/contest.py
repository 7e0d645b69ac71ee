"""The best plan so far, and the ways of bettering it by swaps."""

from tournaments.planning.bounds import lower_bound
from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, Problem, Score
from tournaments.planning.search.board import Prices
from tournaments.planning.search.filling import fill
from tournaments.planning.search.swaps import improve

_UNBEATEN = Score(*[1 << 60] * 5)


class Contest:
    """Once a plan reaches the lower bound, the contest is won and no more work is done."""

    def __init__(self, problem: Problem, lot: Lot) -> None:
        self.problem, self.lot = problem, lot
        self.bound = lower_bound(problem)
        self.best: Plan = []
        self.score = _UNBEATEN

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
            self._polish(fill(self.problem, draft, self.lot), self.worth(steps))

    def _polish(self, plan: Plan, steps: int) -> None:
        bound, score = self.bound, self.problem.score(plan)
        if steps:
            # The aims in their order, each with what the earlier ones leave of the steps.
            while score[:3] > bound[:3]:
                cap = max(bound.max_meetings, score.max_meetings - 1)
                goal = bound._replace(max_meetings=cap, repeats=_UNBEATEN.repeats)
                prices = Prices(cap, excess=4, repeat=0, unfair=0)
                plan, score = improve(self.problem, plan, prices, goal=goal, steps=steps // 2, lot=self.lot)
                if score > goal:
                    steps //= 2
                    break
            if score[:4] > bound[:4]:
                prices = Prices(score.max_meetings, excess=8, repeat=4, unfair=1)
                plan, score = improve(self.problem, plan, prices, goal=bound, steps=steps, lot=self.lot)
                steps //= 3
            if score.unfair_tables:
                prices = Prices(score.max_meetings, excess=2, repeat=2, unfair=1)
                goal = score._replace(unfair_tables=0, widest_gap=0)
                plan, score = improve(self.problem, plan, prices, goal=goal, steps=steps, lot=self.lot)
        if score < self.score:
            self.best, self.score = plan, score
