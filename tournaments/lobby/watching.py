"""Who may open the pages of a table and of its hands."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from league.prepared import prepared
from tournaments.events.models import Round, Tournament
from tournaments.tables.models import Table


@prepared
def _rounds_with(table_id: int) -> QuerySet[Round]:
    return Round.objects.select_related("tournament").defer("seating", "byes").filter(tables=table_id)


@prepared
def _numbers(table_id: int) -> "QuerySet[Table, tuple[int]]":
    return Table.objects.filter(pk=table_id).values_list("number")


def table_number(table_id: int) -> int:
    """Only the number: the row also holds the decks, which no template may reach."""
    for (number,) in _numbers(table_id):
        return number
    raise Http404


def watched_round(request: HttpRequest, table_id: int) -> Round:
    """The table's round, with its tournament. A practice table is found only by its own player."""
    if not (rounds := _rounds_with(table_id)):
        raise Http404
    [round] = rounds
    if round.tournament.kind == Tournament.Kind.PRACTICE:
        get_object_or_404(round.tournament.entries, player=getattr(request.user, "player_id", None))
    return round
