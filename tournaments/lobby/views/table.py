"""The page of a live table, and who may open it."""

from collections.abc import Collection
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.live.tokens import device_id
from tournaments.events.announcements import shown_announcement
from tournaments.events.levels import current_level
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.progress import progress_context
from tournaments.tables.models import Table
from tournaments.tables.presence import browser_of, current_table, open_seat


def get_round_or_404(request: HttpRequest, table_id: int) -> Round:
    """The table's round, with its tournament. A practice table is found only by its own player."""
    rounds = Round.objects.select_related("tournament").defer("seating", "byes")
    round = get_object_or_404(rounds, tables__pk=table_id)
    if round.tournament.is_practice:
        get_object_or_404(round.tournament.entries, player=getattr(request.user, "player_id", None))
    round.tournament = round.tournament.as_known
    return round


def table_context(request: HttpRequest, table_id: int) -> dict[str, Any]:
    """It leaves out the table's row, which holds the decks."""
    round, number = get_round_or_404(request, table_id), Table.objects.only("number").get(pk=table_id).number
    return {"table_id": table_id, "number": number, "round": round, "tournament": round.tournament}


def news_context(tournament_id: int) -> dict[str, Any]:
    """With no level to show it reads only the announcement, since a whole room opens this page at once."""
    tournament = Tournament.objects.get(pk=tournament_id)
    if current_level(tournament):
        return progress_context(tournament)
    return {"tournament": tournament, "announcement": shown_announcement(tournament)}


def withdrawn_contexts(player_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """Whether each player was withdrawn from the running tournament in which they sat down last."""
    seated = Entry.objects.filter(
        player__in=player_ids, participant__isnull=False, tournament__finished_at=None
    ).exclude(tournament__kind=Tournament.Kind.OPEN_TABLE)
    statuses = dict(seated.order_by("participant_id").values_list("player_id", "status"))
    return {pk: {"withdrawn": statuses.get(pk) == Entry.Status.WITHDRAWN} for pk in player_ids}


@never_cache
@require_safe
def own_table(request: HttpRequest) -> HttpResponse:
    """Where a sign-in lands: redirect to the player's table or the home page, without rendering either."""
    player_id = getattr(request.user, "player_id", None)
    table_id = current_table(player_id) if player_id else None
    return redirect("lobby:table", table_id) if table_id else redirect("lobby:home")


@never_cache
@require_safe
def table_page(request: HttpRequest, pk: int) -> HttpResponse:
    context = table_context(request, pk)
    open_seat(pk, browser_of(request))
    context["device"] = device_id(request)
    return render(request, "lobby/table.html", context | {"practice": context["tournament"].is_practice})


@never_cache
@require_safe
def table_shell(request: HttpRequest, pk: int) -> HttpResponse:
    """The table's page with no table, which an entrant's home page fetches while they wait."""
    entries = Entry.objects.exclude(tournament__kind__in=Tournament.UNLISTED).select_related("tournament")
    entry = get_object_or_404(
        entries, tournament__pk=pk, player=getattr(request.user, "player_id", None) or 0
    )
    # Messages are left for a page that is seen.
    context = {"is_shell": True, "table_id": 0, "tournament": entry.tournament, "messages": ()}
    return render(request, "lobby/table.html", context | {"device": device_id(request)})
