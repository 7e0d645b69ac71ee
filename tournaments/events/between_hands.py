"""What every format does at its idle tables."""

from collections.abc import Mapping
from datetime import timedelta

from django.db.models import QuerySet

from games.contract import RuleValue, Shuffler
from tournaments.events.floor import Floor
from tournaments.events.models import Entry, Tournament
from tournaments.tables.dealing import deal
from tournaments.tables.models import Table

DESERTED_WAIT = timedelta(minutes=5)
DESERTED_LOOK_AGAIN = timedelta(seconds=10)


def to_be_moved(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.exclude(move_to=None)


def make_asked_moves(floor: Floor) -> None:
    """Move those whom the organiser asked to. A move to a table that has filled or closed is dropped."""
    asked = {entry.sitter_id: entry for entry in to_be_moved(floor.tournament)}
    tables = {table.pk: table for table in floor.open_tables()}
    for source, seat in list(floor.idle_seats()):
        if entry := asked.get(seat.sitter_id):
            target = tables.get(entry.move_to_id or 0)
            if target is not None and target is not source and floor.free_chair(target) is not None:
                floor.move(source, seat, target)
            entry.move_to = None
            entry.save(update_fields=["move_to"])


def is_due(floor: Floor, table: Table) -> bool:
    return table.paused_at is None and table.next_deal_at is not None and table.next_deal_at <= floor.now


def deal_unless_deserted(
    floor: Floor, table: Table, rules: Mapping[str, RuleValue], shuffler: Shuffler | None
) -> bool:
    """Deal, or wait for someone to come back. False if play at the table is over."""
    seats = floor.seats[table.pk]
    # A seat with no chips gets no turns, so it can never be found away.
    playing = [seat for seat in seats.values() if seat.account.balance > 0]
    if len(playing) < 2 or not all(seat.sitter.away for seat in playing):
        table.deserted_at = None
        return deal(table, seats, rules, floor.now, shuffler)
    table.deserted_at = table.deserted_at or floor.now
    goes_on_at = table.deserted_at + DESERTED_WAIT
    if floor.now >= goes_on_at and floor.tournament.entries.active().filter(sitter__away=False).exists():
        return deal(table, seats, rules, floor.now, shuffler)
    wait_until = min(goes_on_at, table.ends_at or goes_on_at)
    table.next_deal_at = wait_until if wait_until > floor.now else floor.now + DESERTED_LOOK_AGAIN
    table.clock_set_at = floor.now
    floor.touch(table)
    return True


def wait(floor: Floor, table: Table) -> None:
    """Stop asking for a deal. The table is looked at again whenever another one asks."""
    if table.next_deal_at is not None:
        table.next_deal_at = None
        floor.touch(table)
