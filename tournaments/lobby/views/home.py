"""The home page, and the list of tournaments."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, QuerySet, Value
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from league.players.middleware import is_publishing
from league.seasons.models import Night, Season
from league.seasons.past_nights import past_nights
from league.seasons.table import table_lines
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import HELD_AT
from tournaments.lobby.divisions import leaders_by_division
from tournaments.lobby.history_pages import history_page
from tournaments.lobby.querysets import (
    latest_nights,
    listed_tournaments,
    running_tournaments,
    upcoming_tournaments,
)
from tournaments.lobby.views.seasons import shown_season

MAX_FEATURED = 3
MAX_LISTED = 5
SEASON_LEADERS = 10
PAGE_SIZE = 25


def _featured() -> list[int]:
    """The tournaments that get a live card: those in play, or else the next."""
    running = list(running_tournaments().values_list("pk", flat=True)[:MAX_FEATURED])
    return running or list(upcoming_tournaments().values_list("pk", flat=True)[:1])


def calendar_context(_club_id: int) -> dict[str, Any]:
    featured = _featured()
    return {
        "featured": featured,
        "running": running_tournaments().exclude(pk__in=featured)[:MAX_LISTED],
        "coming": upcoming_tournaments().exclude(pk__in=featured)[:MAX_LISTED],
    }


def results_context(_season_id: int) -> dict[str, Any]:
    return {"nights": latest_nights(Night.objects.all(), MAX_LISTED)}


def leaders_context(season_id: int) -> dict[str, Any]:
    season = Season.objects.get(pk=season_id)
    divisions = leaders_by_division(season, SEASON_LEADERS)
    return {"season": season, "lines": table_lines(season)[:SEASON_LEADERS], "divisions": divisions}


def home_page(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/home.html", {"featured": _featured(), "season": shown_season()})


def _past_keys() -> QuerySet[Any]:
    """Tournaments that are over and nights played without the site, latest first, as (when, imported, id)."""
    over = Tournament.objects.listed().filter(
        status__in=[Tournament.Status.FINISHED, Tournament.Status.CANCELLED]
    )
    played = over.annotate(held=HELD_AT, imported=Value(False), key=F("pk"))
    brought = past_nights().annotate(held=F("held_at"), imported=Value(True), key=F("pk"))
    first, second = (rows.order_by().values_list("held", "imported", "key") for rows in (played, brought))
    return first.union(second, all=True).order_by("-held", "-imported", "-key")


def tournament_list(request: HttpRequest) -> HttpResponse:
    over, number = _past_keys(), request.GET.get("page")
    # In the published copy, later pages stay as they are when a night is added.
    page = (
        history_page(over, PAGE_SIZE, number)
        if is_publishing(request)
        else Paginator(over, PAGE_SIZE).get_page(number)
    )
    tournaments = listed_tournaments().in_bulk([pk for _held, imported, pk in page if not imported])
    nights = Night.objects.in_bulk([pk for _held, imported, pk in page if imported])
    page.object_list = [(nights if imported else tournaments)[pk] for _held, imported, pk in page]
    return render(
        request,
        "lobby/tournaments/list.html",
        {"running": running_tournaments(), "coming": upcoming_tournaments(), "page": page},
    )
