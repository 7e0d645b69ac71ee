"""The heartbeat, and counting an outage as a pause."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from league.live.heartbeat import STALE_AFTER
from league.live.models import Heartbeat
from tournaments.events import locking as tournament_locking
from tournaments.events.models import Tournament
from tournaments.tables import locking as table_locking
from tournaments.tables.models import Table


@transaction.atomic
def beat() -> bool:
    """Note that the clocks run, first giving back any gap. False while no web process can take a move."""
    heartbeat = Heartbeat.objects.select_for_update(no_key=True).get_or_create(pk=1)[0]
    now = timezone.now()
    alive = min(now, heartbeat.served_at or now)
    if now - alive > STALE_AFTER:
        return False
    last = heartbeat.swept_at
    if last is not None and now - last > STALE_AFTER:
        _give_back(last, now)
        alive = now
    heartbeat.swept_at = min(now, max(alive, last or alive))
    heartbeat.save(update_fields=["swept_at"])
    return True


def _give_back(since: datetime, now: datetime) -> None:
    running = Tournament.objects.filter(status=Tournament.Status.RUNNING, paused_at=None)
    for tournament in running.order_by("pk").select_for_update(no_key=True):
        tournament.give_back(since, now)
        tournament_locking.look_again(tournament, now)
    for table in table_locking.lock_tables(Table.objects.filter(closed=False, paused_at=None)):
        table.give_back(since, now)
        table_locking.store(table)
