"""The order in which constructions and searches are tried, and the steps that each may take."""

from collections.abc import Callable

from tournaments.planning.designs.catalogue import designs
from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, Problem
from tournaments.planning.search.contest import Contest
from tournaments.planning.search.filling import fill, leave_out
from tournaments.planning.search.relabelling import relabel
from tournaments.planning.search.symmetric import enter_symmetric_plans

_GLANCE = 300_000
_SEARCH = 1_500_000
_THINNINGS = 6


def best_plan(problem: Problem, earlier: Callable[[], Plan] = list) -> Plan:
    """`earlier` gives what an older plan had for these rounds. It is asked only if a glance is not enough."""
    contest = Contest(problem, Lot(0))
    if len(problem.shape) == 1:
        contest.enter([])
    elif problem.history or problem.apart:
        _fit_around(contest, earlier)
    else:
        _plan_afresh(contest)
    return contest.best


def _plan_afresh(contest: Contest) -> None:
    _enter_designs(contest)
    if contest.best:
        contest.enter(contest.best, _GLANCE)
    contest.enter([], _GLANCE)
    steps = _GLANCE if contest.has_fewest_meetings else 2 * _SEARCH
    enter_symmetric_plans(contest, contest.worth(steps))
    # For sharing the smaller tables, several short searches do better than one long one.
    for steps in [_GLANCE] * 4 if contest.has_fewest_meetings else [_SEARCH // 2]:
        contest.enter([], steps)
    contest.enter(contest.best, _SEARCH // 2)


def _enter_designs(contest: Contest) -> None:
    problem, lot = contest.problem, contest.lot
    for design in designs(len(problem.shape), problem.shape[0], problem.rounds):
        thinned = leave_out(design, problem.players)
        contest.enter(thinned * -(-problem.rounds // len(thinned)))
        if len(thinned) < problem.rounds:
            contest.enter(thinned, _GLANCE)
        if contest.won:
            return
        if problem.small_seats and problem.players < 130:
            for _ in range(_THINNINGS):
                contest.enter(leave_out(design, problem.players, lot))


def _fit_around(contest: Contest, earlier: Callable[[], Plan]) -> None:
    """With rounds played or pairs named, the players are no longer alike."""
    problem, lot = contest.problem, contest.lot
    contest.enter([], _GLANCE)
    if contest.won:
        return
    draft = earlier()
    if draft:
        contest.enter(draft, _GLANCE)
    if contest.won:
        return
    if not problem.history:
        draft = best_plan(Problem(problem.players, problem.table_size, problem.rounds))
    elif not draft or len(draft[0]) != len(problem.shape):
        design = max(designs(len(problem.shape), problem.shape[0], problem.rounds), key=len)
        draft = leave_out(design, problem.players)
    contest.enter(
        relabel(problem, fill(problem, draft, lot), steps=contest.worth(_SEARCH // 2), lot=lot), _GLANCE
    )
    contest.enter(contest.best, _SEARCH // 2)
