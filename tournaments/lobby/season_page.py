"""A season's table, with its race, its prizes and the nights that it is made of."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from league.seasons.calendar import open_season
from league.seasons.models import Season
from league.seasons.schemes import FIXED_TABLE, read_place_points
from league.seasons.table import Line, running_totals, season_table, table_lines
from tournaments.lobby.listing import latest_nights
from tournaments.lobby.records.charts import Chart, line_chart
from tournaments.payouts.season_prizes import season_prizes

PAGE_SIZE = 50
RACERS = 5
LATEST_NIGHTS = 5


def shown_season() -> Season | None:
    """The open season, or between two seasons the last."""
    return open_season() or Season.objects.first()


def race(season: Season, lines: Sequence[Line]) -> Chart | None:
    nights = list(season.nights.all())
    series = [(line.player.label, running_totals(season, line, nights)) for line in lines]
    return line_chart([night.held_at for night in nights], series)


def rules_context(season: Season) -> dict[str, Any]:
    listed = read_place_points(season.place_points) if season.scheme == FIXED_TABLE else ()
    return {"season": season, "place_points": listed}


def season_context(season_id: int, page_number: str | None = None) -> dict[str, Any]:
    season = Season.objects.get(pk=season_id)
    page = Paginator(table_lines(season), PAGE_SIZE).get_page(page_number)
    leaders = season_table(season, RACERS)
    return {
        **rules_context(season),
        "page": page,
        "lines": list(page),
        "champions": [line for line in leaders if line.place == 1] if season.is_closed else [],
        "race": race(season, leaders),
        "prizes": season_prizes(season),
        "nights": latest_nights(season.nights.all(), LATEST_NIGHTS),
    }


def season_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The first page of the table is live."""
    season = shown_season() if pk is None else get_object_or_404(Season, pk=pk)
    context: dict[str, Any] = {"season": season, "open_seasons": Season.objects.filter(closed_at=None)}
    if season and request.GET.get("page", "1") != "1":
        context |= season_context(season.pk, request.GET["page"])
    return render(request, "lobby/season.html", context)
