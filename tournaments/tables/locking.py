"""Locking a table, reading its seats and saving it."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from more_itertools import chunked

from league.live.alarms import wake
from league.live.changes import changed
from league.prepared import MAX_ITEMS, prepared, update_row
from league.refusals import Refused
from tournaments.tables.models import Seat, Table

TURN_TASK = "tournaments.clock.tasks.end_turn"
DEAL_TASK = "tournaments.clock.tasks.deal"
Seats = dict[int, Seat]
"""By position."""
FIXED_FIELDS = ("id", "tournament", "round", "game", "number", "label", "chairs", "real_cards", "pot")
CHANGING_FIELDS = tuple(
    field.name for field in Table._meta.fields if field.name not in (*FIXED_FIELDS, "notices")
)
TURN_FIELDS = ("version", "turn_version", "record", "shuffle", "clock_set_at", *Table.TURN_CLOCKS)
"""All that a move in mid-hand changes. None has an index, which the database would write again."""


@prepared
def _locked(table_id: int) -> QuerySet[Table]:
    return Table.objects.select_for_update(no_key=True).filter(pk=table_id)


@prepared
def _seats(*table_ids: int) -> QuerySet[Seat]:
    seats = Seat.objects.filter(table_id__in=table_ids).select_related("participant__player", "account")
    names = (
        "reserve_ms",
        "timeouts",
        "away",
        "outside",
        "holder",
        "former_holder",
        "player__label",
        "player__is_bot",
    )
    of_participant = (f"participant__{name}" for name in (*names, "player__face", "reaction", "reacted_ms"))
    return seats.only("table", "position", "account__balance", *of_participant).order_by("position")


def lock_table(table_id: int) -> Table:
    for table in _locked(table_id):
        return table
    raise Refused(_("There is no such table."), "not_found")


def lock_tables(tables: QuerySet[Table]) -> list[Table]:
    return list(tables.order_by("pk").select_for_update(no_key=True, of=["self"]))


def seats_at(table_ids: Iterable[int]) -> defaultdict[int, Seats]:
    """Seats by table id. Call it after locking: seats joined to the locking query could be stale."""
    found: defaultdict[int, Seats] = defaultdict(dict)
    for some in chunked(table_ids, MAX_ITEMS):
        for seat in _seats(*some):
            found[seat.table_id][seat.position] = seat
    return found


def store(table: Table, *, tell_tournament: bool = False, fields: tuple[str, ...] = CHANGING_FIELDS) -> None:
    """Save a new version of a locked table. After the commit, refresh its pages and schedule its tasks."""
    table.version += 1
    update_row(table, fields)
    changed(table.topic, *([table.tournament_topic] if tell_tournament else []))
    if table.paused_at is None:
        wake(TURN_TASK, table.pk, table.bot_at or table.deadline)
        wake(DEAL_TASK, table.pk, table.next_deal_at)
