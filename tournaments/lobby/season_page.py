"""A season's table, and the nights that it is made of."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from league.seasons.calendar import open_season
from league.seasons.models import Season
from league.seasons.table import season_table
from tournaments.lobby.listing import latest_nights


def shown_season() -> Season | None:
    """The open season, or between two seasons the last."""
    return open_season() or Season.objects.first()


def season_context(season_id: int) -> dict[str, Any]:
    season = Season.objects.get(pk=season_id)
    return {"season": season, "lines": season_table(season), "nights": latest_nights(season.nights.all())}


def season_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    season = shown_season() if pk is None else get_object_or_404(Season, pk=pk)
    return render(request, "lobby/season.html", {"season": season, "seasons": Season.objects.all()})
