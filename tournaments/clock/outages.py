"""The sweep's heartbeat. An outage, or a change of the computer's clock, is treated as a pause."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from league.live.clocks import STALE_AFTER, is_stale
from league.live.models import Heartbeat
from league.messaging.outbox import follow_clock_back
from tournaments.clock.models import Failure
from tournaments.events import locking as tournament_locking
from tournaments.events.models import Tournament
from tournaments.tables import locking as table_locking
from tournaments.tables.models import Table

logger = logging.getLogger(__name__)
TIME_TO_RECONNECT = timedelta(seconds=8)
"""A page waits up to 4.5 seconds before it tries again, and its player must then read it."""


@transaction.atomic
def beat() -> bool:
    """Record a heartbeat, first extending deadlines by any outage. False while no web process is alive."""
    heartbeat = Heartbeat.objects.select_for_update(no_key=True).get_or_create(pk=1)[0]
    now = timezone.now()
    if is_stale(heartbeat.served_at or now, now):
        return False
    alive, last = min(now, heartbeat.served_at or now), heartbeat.swept_at
    if last is not None and (heartbeat.interrupted or is_stale(last, now)):
        _extend_deadlines(last, now)
        alive = now
    heartbeat.swept_at = min(now, max(alive, last or alive))
    heartbeat.interrupted = False
    heartbeat.save(update_fields=["swept_at", "interrupted"])
    return True


def _extend_deadlines(since: datetime, now: datetime) -> None:
    if now < since:
        _keep_overdue_rows_due(since + STALE_AFTER, now)
        follow_clock_back(since - now, now)
    # One that still looks scheduled may be starting just now, by the old time. Its lock waits for that.
    statuses = (Tournament.Status.SCHEDULED, Tournament.Status.RUNNING)
    unfinished = Tournament.objects.filter(status__in=statuses, paused_at=None)
    for tournament in unfinished.order_by("pk").select_for_update(no_key=True):
        if tournament.is_running:
            tournament.give_back(since, now)
            tournament_locking.save_and_wake(tournament, now)
    tables = table_locking.lock_tables(Table.objects.filter(closed=False, paused_at=None))
    for table in tables:
        table.give_back(since, now)
        leave_time_to_reconnect(table, now)
        table_locking.store(table)
    if tables:
        message = "Play stood still for %.1f seconds, which the clocks got back."
        if now < since:
            message = "The computer's clock was set back by %.1f seconds. The clocks kept their time left."
        transaction.on_commit(lambda: logger.info(message, abs(now - since).total_seconds()))


def _keep_overdue_rows_due(until: datetime, now: datetime) -> None:
    """After the computer's clock is set back, what was already due must not wait for its time again."""
    Tournament.objects.filter(settle_at__range=(now, until)).update(settle_at=now)
    Failure.objects.update(retry_at=now)


def leave_time_to_reconnect(table: Table, now: datetime) -> None:
    if table.deadline is not None and table.turn_ends_at is not None:
        shortfall = now + TIME_TO_RECONNECT - table.deadline
        if shortfall > timedelta(0):
            table.turn_ends_at += shortfall
            table.deadline += shortfall
