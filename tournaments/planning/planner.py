"""The order in which constructions and searches are tried, and the steps that each may take."""

from collections.abc import Callable

from tournaments.planning.constructions import designs
from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, Problem
from tournaments.planning.search.reuse import fill, leave_out, relabel
from tournaments.planning.search.symmetric import try_symmetric_plans
from tournaments.planning.search.tracker import PlanTracker
from tournaments.planning.teams import deal_teams, rotate_seats

_SHORT_SEARCH = 300_000
_LONG_SEARCH = 1_500_000
_RANDOM_REDUCTIONS = 6


def best_plan(problem: Problem, earlier: Callable[[], Plan] = list) -> Plan:
    """`earlier` returns an older plan for these rounds. It is called only if a short search is not enough."""
    tracker = PlanTracker(problem, Lot(0))
    if len(problem.shape) == 1:
        tracker.try_plan([])
    elif problem.history or problem.apart or problem.teams:
        _plan_with_constraints(tracker, earlier)
    else:
        _plan_from_scratch(tracker)
    return tracker.best


def _plan_from_scratch(tracker: PlanTracker) -> None:
    _try_designs(tracker)
    if tracker.best:
        tracker.try_plan(tracker.best, _SHORT_SEARCH)
    tracker.try_plan([], _SHORT_SEARCH)
    steps = _SHORT_SEARCH if tracker.has_fewest_meetings else 2 * _LONG_SEARCH
    try_symmetric_plans(tracker, tracker.step_budget(steps))
    # For sharing the smaller tables, several short searches do better than one long one.
    for steps in [_SHORT_SEARCH] * 4 if tracker.has_fewest_meetings else [_LONG_SEARCH // 2]:
        tracker.try_plan([], steps)
    tracker.try_plan(tracker.best, _LONG_SEARCH // 2)


def _try_designs(tracker: PlanTracker) -> None:
    problem, lot = tracker.problem, tracker.lot
    for design in designs(len(problem.shape), problem.shape[0], problem.rounds):
        reduced = leave_out(design, problem.players)
        tracker.try_plan(reduced * -(-problem.rounds // len(reduced)))
        if len(reduced) < problem.rounds:
            tracker.try_plan(reduced, _SHORT_SEARCH)
        if tracker.is_optimal:
            return
        if problem.small_seats and problem.players < 130:
            for _ in range(_RANDOM_REDUCTIONS):
                tracker.try_plan(leave_out(design, problem.players, lot))


def _plan_with_constraints(tracker: PlanTracker, earlier: Callable[[], Plan]) -> None:
    """Played rounds, teams or named pairs make players differ, so no design can be used as it is."""
    problem, lot = tracker.problem, tracker.lot
    tracker.try_plan([], _SHORT_SEARCH)
    if problem.teams and not tracker.is_optimal:
        tracker.try_plan(rotate_seats(problem))
        tracker.try_plan([deal_teams(problem, lot) for _ in range(problem.rounds)], _SHORT_SEARCH)
    if tracker.is_optimal:
        return
    draft = earlier()
    if draft:
        tracker.try_plan(draft, _SHORT_SEARCH)
    if tracker.is_optimal:
        return
    if not problem.history:
        draft = best_plan(Problem(problem.players, problem.table_size, problem.rounds))
    elif not draft or len(draft[0]) != len(problem.shape):
        design = max(designs(len(problem.shape), problem.shape[0], problem.rounds), key=len)
        draft = leave_out(design, problem.players)
    tracker.try_plan(
        relabel(problem, fill(problem, draft, lot), steps=tracker.step_budget(_LONG_SEARCH // 2), lot=lot),
        _SHORT_SEARCH,
    )
    tracker.try_plan(tracker.best, _LONG_SEARCH // 2)
