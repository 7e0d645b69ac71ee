"""Pausing and resuming a tournament, or one of its tables."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.clocks import outage_start
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.events.locking import lock_tournament, require_running, save_and_wake
from tournaments.events.models import Tournament
from tournaments.tables.locking import lock_tables, store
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
    paused = list(running.listed().order_by("pk"))
    for tournament in paused:
        pause(tournament, by=None)
    return bool(paused)


@transaction.atomic
def _set_paused(tournament: Tournament, only: Table | None, paused: bool, by: Actor) -> None:
    require_role(by, Role.ORGANISER, Role.REFEREE)
    tournament = lock_tournament(tournament.pk)
    require_running(tournament)
    if tournament.is_open_table:
        raise Refused(_("An open table is not paused. Close it instead."), "open_table")
    tables = lock_tables(
        tournament.unclosed_tables.filter(pk=only.pk) if only else tournament.unclosed_tables
    )
    if only and not tables:
        raise Refused(_("Play at that table is over."), "table_closed")
    now = timezone.now()
    outage = outage_start(now)
    for table in tables:
        setattr(table, "paused_alone" if only else "paused_with_all", paused)
        if only:
            table.waits_for_tunnel = False
        _stop_or_restart(table, table.paused_alone or table.paused_with_all, now, outage)
        store(table, tell_tournament=True)
    if only is None:
        _stop_or_restart(tournament, paused, now, outage)
    save_and_wake(tournament, now)
    act = gettext_noop("Paused play") if paused else gettext_noop("Resumed play")
    record(by, act, only or tournament)


def _stop_or_restart(row: Table | Tournament, stop: bool, now: datetime, outage: datetime | None) -> None:
    if stop:
        row.stop_clocks(now, outage)
    else:
        row.restart_clocks(now)
