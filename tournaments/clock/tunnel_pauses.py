"""Pausing the tables that may have a player outside while the tunnel is lost, for five minutes at most."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from league.outside.address import MAX_WAIT, current_access, tunnel_watch
from tournaments.clock.outages import leave_time_to_reconnect
from tournaments.events.locking import lock_tournament, save_and_wake
from tournaments.tables.locking import lock_tables, store
from tournaments.tables.models import Seat, Table

MAX_GIVEN_BACK = timedelta(seconds=20)
"""Of the time that passed before the loss was noticed."""
UNOPENED = Q(participant__holder="", participant__player__is_bot=False, table__real_cards=False)
"""A player who has not opened their seat may be at home, and unable to."""


def follow_tunnel() -> None:
    """Called by each sweep."""
    access = current_access()
    lost_at = access.lost_at
    if lost_at and not timedelta(0) <= timezone.now() - lost_at < MAX_WAIT:
        lost_at = None
    waiting = Table.objects.filter(closed=False, waits_for_tunnel=True)
    if lost_at is None:
        _change_each(waiting, _resume)
        if access.enabled and _seats_in_play(UNOPENED).exists():
            tunnel_watch.expect_visitor()
        return
    seats = _seats_in_play(Q(participant__outside=True) | UNOPENED)
    # Once for each loss, so that a table which staff have resumed plays on.
    cut_off = Table.objects.filter(closed=False, pk__in=seats.values("table")).exclude(tunnel_lost_at=lost_at)
    _change_each(cut_off, partial(_pause, lost_at=lost_at))
    # Whoever was waited for may have turned up in the room.
    _change_each(waiting.exclude(pk__in=seats.values("table")), _resume_until_needed)


def _seats_in_play(which: Q) -> QuerySet[Seat]:
    return Seat.objects.filter(which, table__closed=False, participant__away=False)


def _change_each(due: QuerySet[Table], change: Callable[[Table, datetime], None]) -> None:
    for tournament_id in sorted(set(due.values_list("tournament_id", flat=True))):
        with transaction.atomic():
            tournament = lock_tournament(tournament_id)
            tables = lock_tables(due.filter(tournament=tournament))
            now = timezone.now()
            for table in tables:
                change(table, now)
                store(table, tell_tournament=True)
            save_and_wake(tournament, now)


def _pause(table: Table, now: datetime, *, lost_at: datetime) -> None:
    table.tunnel_lost_at = lost_at
    # A pause that staff made is theirs to end.
    if not table.paused_alone:
        table.paused_alone = table.waits_for_tunnel = True
        table.stop_clocks(now, lost_at if now - lost_at <= MAX_GIVEN_BACK else None)


def _resume(table: Table, now: datetime) -> None:
    table.paused_alone = table.waits_for_tunnel = False
    if not table.paused_with_all:
        table.restart_clocks(now)
        leave_time_to_reconnect(table, now)


def _resume_until_needed(table: Table, now: datetime) -> None:
    """The table waits again if a player at home is seated there during the same loss."""
    table.tunnel_lost_at = None
    _resume(table, now)
