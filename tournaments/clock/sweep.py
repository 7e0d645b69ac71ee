"""Finding every row whose deadline has come."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q

from tournaments.clock.models import Failure
from tournaments.events.locking import ADVANCE_TASK
from tournaments.events.models import Tournament
from tournaments.tables.locking import DEAL_TASK, TURN_TASK
from tournaments.tables.models import Table

SETTLE_TASK = "tournaments.clock.tasks.settle"
LOOK_AHEAD = timedelta(seconds=1)
"""One sweep's interval: what falls due before the next is sent now, with a countdown."""


class DueTask(NamedTuple):
    task: str
    row_id: int
    at: datetime


def due_rows(now: datetime) -> list[DueTask]:
    """The tasks that are due, less those that failed and are waiting to be retried."""
    due = [*_tables(now), *_tournaments(now + LOOK_AHEAD)]
    failures = {(failure.task, failure.row_id): failure for failure in Failure.objects.all()}
    if resolved := failures.keys() - {row[:2] for row in due}:
        Failure.objects.filter(pk__in=[failures[key].pk for key in resolved]).delete()
    waiting = {key for key, failure in failures.items() if failure.retry_at > now}
    return [row for row in due if row[:2] not in waiting]


def _tables(now: datetime) -> list[DueTask]:
    soon = now + LOOK_AHEAD
    near = Q(deadline__lte=soon) | Q(bot_at__lte=soon) | Q(next_deal_at__lte=soon)
    # Order as the index of open tables does. Ordered by id alone, SQLite scans every table ever played.
    tables = Table.objects.filter(near, closed=False, paused_at=None).order_by("tournament_id", "pk")
    turns, deals = [], dict[int, DueTask]()
    columns = ("pk", "tournament_id", "bot_at", "deadline", "next_deal_at")
    for pk, tournament, bot_at, deadline, deal_at in tables.values_list(*columns):
        if turn_at := bot_at or deadline:
            turns.append(DueTask(TURN_TASK, pk, turn_at))
        elif deal_at and (
            tournament not in deals or _is_better_deal_time(deal_at, deals[tournament].at, now)
        ):
            deals[tournament] = DueTask(DEAL_TASK, pk, deal_at)
    return [*turns, *deals.values()]


def _is_better_deal_time(at: datetime, chosen: datetime, now: datetime) -> bool:
    """A sweep sends one deal task for each tournament, since `advance` deals all its due tables.

    The task is sent at once if any table is overdue, and otherwise when the last of them is due.
    """
    return chosen > now and (at <= now or at > chosen)


def _tournaments(soon: datetime) -> list[DueTask]:
    rows = Tournament.objects.filter(Q(wake_at__lte=soon, paused_at=None) | Q(settle_at__lte=soon))
    return [
        DueTask(task, pk, at)
        for pk, wake_at, settle_at in rows.values_list("pk", "wake_at", "settle_at")
        for task, at in ((ADVANCE_TASK, wake_at), (SETTLE_TASK, settle_at))
        if at is not None
    ]
