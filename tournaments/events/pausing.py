"""Pausing and resuming a tournament, or one of its tables."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.heartbeat import outage_start
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.events.locking import lock_tournament, require_running, save_and_wake
from tournaments.events.models import Tournament
from tournaments.tables.locking import lock_tables, set_paused
from tournaments.tables.models import Table


def pause(tournament: Tournament, *, by: Actor, table: Table | None = None) -> None:
    """Stop every clock of the table or, with none, of the tournament. Pausing again changes nothing."""
    _set_paused(tournament, table, True, by)


def resume(tournament: Tournament, *, by: Actor, table: Table | None = None) -> None:
    """Give back exactly the time that was left."""
    _set_paused(tournament, table, False, by)


def pause_all() -> bool:
    """After a restore, when nobody is signed in to move. Returns whether anything was in play."""
    running = Tournament.objects.filter(status=Tournament.Status.RUNNING, paused_at=None)
    paused = list(running.exclude(kind=Tournament.Kind.PRACTICE).order_by("pk"))
    for tournament in paused:
        pause(tournament, by=None)
    return bool(paused)


@transaction.atomic
def _set_paused(tournament: Tournament, only: Table | None, paused: bool, by: Actor) -> None:
    require_role(by, Role.ORGANISER, Role.REFEREE)
    tournament = lock_tournament(tournament.pk)
    require_running(tournament)
    open_tables = Table.objects.filter(tournament=tournament, closed=False)
    tables = lock_tables(open_tables.filter(pk=only.pk) if only else open_tables)
    now = timezone.now()
    outage = outage_start(now)
    if only is not None:
        if not tables:
            raise Refused(_("Play at that table is over."), "table_closed")
        set_paused(tables[0], now, outage, alone=paused)
    else:
        for table in tables:
            set_paused(table, now, outage, with_all=paused)
        if paused:
            tournament.stop_clocks(now, outage)
        else:
            tournament.restart_clocks(now)
    save_and_wake(tournament, now)
    act = gettext_noop("Paused play") if paused else gettext_noop("Resumed play")
    record(by, act, only or tournament)
