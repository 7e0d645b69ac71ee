"""The Celery tasks behind the clocks. Each checks again, under a lock, that its row is due."""

from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from league.live.alarms import SWEEP_TASK, periodic_task, send
from league.live.clocks import outage_start
from tournaments.clock.failures import counting_failures
from tournaments.clock.outages import beat
from tournaments.clock.sweep import SETTLE_TASK, due_rows
from tournaments.clock.tunnel_pauses import follow_tunnel
from tournaments.events import advancing
from tournaments.events.locking import ADVANCE_TASK
from tournaments.events.models import Tournament
from tournaments.events.open_tables.querysets import tables_in_play
from tournaments.events.series.nights import extend_all
from tournaments.payouts import settlement
from tournaments.tables import moves
from tournaments.tables.locking import DEAL_TASK, TURN_TASK
from tournaments.tables.models import Table


@periodic_task(1, name=SWEEP_TASK, expires=3)
def sweep() -> None:
    if beat():
        for due in due_rows(timezone.now()):
            send(*due)
        follow_tunnel()


@shared_task(name=TURN_TASK)
def end_turn(table_id: int) -> None:
    with counting_failures(TURN_TASK, table_id, Q(tables=table_id)):
        moves.end_turn(table_id)


@shared_task(name=DEAL_TASK)
def deal(table_id: int) -> None:
    with counting_failures(DEAL_TASK, table_id, Q(tables=table_id)):
        due = Table.objects.filter(pk=table_id, next_deal_at__lte=timezone.now())
        for tournament_id in due.values_list("tournament_id", flat=True):
            _advance(tournament_id)


@shared_task(name=ADVANCE_TASK)
def advance(tournament_id: int) -> None:
    with counting_failures(ADVANCE_TASK, tournament_id, Q(pk=tournament_id)):
        _advance(tournament_id)


@shared_task(name=SETTLE_TASK)
def settle(tournament_id: int) -> None:
    with counting_failures(SETTLE_TASK, tournament_id, Q(pk=tournament_id)):
        if Tournament.objects.filter(pk=tournament_id, settle_at__lte=timezone.now()).exists():
            settlement.settle(tournament_id)


@periodic_task(10)
def look_after_open_tables() -> None:
    """No hand ends at a table that waits, so nothing else would notice a debt or a tournament's start."""
    for tournament_id in tables_in_play().values_list("pk", flat=True):
        send(ADVANCE_TASK, tournament_id, timezone.now())


@periodic_task(60)
def pay_overdue_prizes() -> None:
    settlement.settle_overdue()


@periodic_task(60)
def extend_series() -> None:
    extend_all()


def _advance(tournament_id: int) -> None:
    # Until the sweep has extended the deadlines after an outage, a round's time would seem to be up.
    if outage_start(timezone.now()) is None:
        advancing.advance(tournament_id)
