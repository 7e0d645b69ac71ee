"""The frame round a live table: its tournament, its round, and the way to the standings."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.events.models import Tournament
from tournaments.events.progress import progress
from tournaments.lobby.watching import watched_round
from tournaments.tables.models import Table


def news_context(tournament_id: int) -> dict[str, Any]:
    return progress(Tournament.objects.get(pk=tournament_id))


@never_cache
@require_safe
def table_page(request: HttpRequest, pk: int) -> HttpResponse:
    # Only the number: the row also holds the decks, which no template may reach.
    number = get_object_or_404(Table.objects.only("number"), pk=pk).number
    round = watched_round(request, pk)
    context = {"table_id": pk, "number": number, "round": round, "tournament": round.tournament}
    context["practice"] = round.tournament.kind == Tournament.Kind.PRACTICE
    return render(request, "lobby/table.html", context)
