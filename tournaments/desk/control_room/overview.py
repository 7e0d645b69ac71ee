"""What the control room shows: the tables, the players, and whatever needs the organiser."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.utils import timezone

from league.live.heartbeat import outage_start
from tournaments.clock.failures import describe, lasting_failures
from tournaments.desk.control_room.next_step import next_step
from tournaments.desk.night_page import managed
from tournaments.disputes.models import Dispute
from tournaments.events.directing import why_no_more_time, why_not_end_round, why_not_start
from tournaments.events.entries import why_entry_is_closed, why_no_rebuy
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.notices import notices
from tournaments.events.progress import Countdown, progress
from tournaments.tables.models import Seat, Table


class Desk(NamedTuple):
    """A table as the desk sees it."""

    table: Table
    seats: list[Seat]
    clock: Countdown | None


class Row(NamedTuple):
    entry: Entry
    seat: Seat | None
    """Only at a table that is still playing."""
    why_no_rebuy: str


def _tables(round: Round | None) -> list[Desk]:
    if round is None or not round.is_open:
        return []
    seated = defaultdict(list)
    seats = Seat.objects.filter(table__rounds=round).select_related("sitter__player", "account")
    for seat in seats.order_by("position"):
        seated[seat.table_id].append(seat)
    return [
        Desk(
            table, seated[table.pk], Countdown("", table.ends_at, table.paused_at) if table.ends_at else None
        )
        for table in round.tables.defer("record").order_by("number")
        if seated[table.pk] or not table.closed
    ]


def _rows(tournament: Tournament, tables: list[Desk]) -> list[Row]:
    seats = {}
    for table, at_table, _clock in tables:
        for seat in () if table.closed else at_table:
            seat.table, seats[seat.sitter_id] = table, seat
    entries = tournament.entries.exclude(status=Entry.Status.CANCELLED).select_related("player", "move_to")
    return [
        Row(entry, seats.get(entry.sitter_id or 0), why_no_rebuy(tournament, entry))
        for entry in entries.defer("move_to__record").order_by("player__name_key", "pk")
    ]


def _leaving(tournament: Tournament) -> dict[int, bool]:
    """The entries withdrawn in the open round with real cards, and whether each left it early."""
    if not tournament.real_cards:
        return {}
    withdrawn = tournament.entries.filter(
        status=Entry.Status.WITHDRAWN, sittings__table__real_cards=True, sittings__round__ended_at=None
    )
    return dict(withdrawn.values_list("pk", "sittings__left"))


def overview(tournament_id: int, *, directs: bool, pays: bool = False) -> dict[str, Any]:
    """`directs` is for the organiser, and `pays` for one who is also treasurer. A referee can only pause."""
    tournament = managed().get(pk=tournament_id)
    context = progress(tournament)
    tables = _tables(context["round"])
    rows = _rows(tournament, tables)
    active = [row.entry for row in rows if row.entry.is_active]
    playing = [desk.table for desk in tables if not desk.table.closed]
    failure = lasting_failures().filter(tournament=tournament).last()
    disputes = Dispute.objects.filter(tournament=tournament, status=Dispute.Status.OPEN)
    leaving = _leaving(tournament)
    return context | {
        "leaving": leaving,
        "left_early": {pk for pk, left in leaving.items() if left},
        "directs": directs,
        "notices": notices(tournament),
        "disputes": disputes.select_related("entry__player").order_by("pk"),
        "outage": tournament.is_running and outage_start(timezone.now()),
        "failure": failure and describe(failure),
        "step": next_step(tournament, context["round"], active, playing, pays=pays),
        "why_not_start": why_not_start(tournament),
        "why_no_more_time": why_no_more_time(tournament),
        "why_not_end_round": why_not_end_round(tournament),
        "why_no_entry": why_entry_is_closed(tournament, at_desk=True),
        "tables": tables,
        "playing": playing,
        "rows": rows,
        "active": len(active),
        "checked_in": sum(entry.checked_in for entry in active),
        "waiting": sum(row.entry.status == Entry.Status.WAITING for row in rows),
        "away": [row for row in rows if row.seat and row.seat.sitter.away],
    }
