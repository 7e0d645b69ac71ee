"""Finding open tables, and what lists of them show."""

from django.db.models import Prefetch, QuerySet

from tournaments.events.models import Tournament
from tournaments.tables.models import Seat, Table


def open_tables() -> QuerySet[Tournament]:
    """Closed ones too."""
    return Tournament.objects.filter(kind=Tournament.Kind.OPEN_TABLE)


def tables_in_play() -> QuerySet[Tournament]:
    return open_tables().filter(status=Tournament.Status.RUNNING).order_by("pk")


def table_rows() -> QuerySet[Table]:
    """The one table of each, with its tournament and its seats, and without the decks."""
    seats = Seat.objects.select_related("participant__player", "account").order_by("position")
    tables = Table.objects.filter(tournament__in=open_tables()).defer("record", "shuffle")
    return tables.select_related("tournament").prefetch_related(Prefetch("seats", seats)).order_by("pk")
