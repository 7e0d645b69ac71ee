"""Downloads, embedded tables, and the page that offers them."""

from fractions import Fraction
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from league.live.address import site_url
from league.seasons.models import Season
from league.seasons.table import table_lines
from league.sheets.writing import sheet_response
from tournaments.events.models import Tournament
from tournaments.events.standings import standings
from tournaments.lobby.caching import cached_view
from tournaments.lobby.listing import listed
from tournaments.lobby.season_page import shown_season
from tournaments.lobby.sharing.framing import MOST_ROWS, embedded
from tournaments.lobby.sharing.sheets import results_sheet, season_sheet, tournament_sheet

FRAME = '<iframe src="{}" title="{}" width="100%" height="600" style="border: 0" loading="lazy"></iframe>'


@cached_view()
def tournament_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    tournament = get_object_or_404(listed(), pk=pk)
    return sheet_response(tournament.name, extension, *tournament_sheet(tournament))


@cached_view()
def season_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    return sheet_response(season.name, extension, *season_sheet(season))


@cached_view()
def results_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    return sheet_response(f"{_('Results')} - {season.name}", extension, *results_sheet(season))


@cached_view("rows")
@embedded
def embedded_tournament(pk: int) -> dict[str, Any]:
    tournament = get_object_or_404(listed(), pk=pk)
    rows = [] if tournament.status == Tournament.Status.CANCELLED else standings(tournament)
    return {
        "name": tournament.name,
        "url": reverse("lobby:tournament", args=[pk]),
        "heading": _("Stack") if tournament.is_knockout else _("Total"),
        "rows": [(row.place, row.entry.player.label, row.score) for row in rows],
    }


@cached_view("rows")
@embedded
def embedded_season(pk: int | None = None) -> dict[str, Any]:
    """With no season named it follows the current one, so that the snippet outlasts a season."""
    season = shown_season() if pk is None else get_object_or_404(Season, pk=pk)
    if season is None:
        return {"name": _("Season"), "url": reverse("lobby:season"), "rows": []}
    lines = table_lines(season).values_list("place", "player__label", "total")[:MOST_ROWS]
    return {
        "name": season.name,
        "url": reverse("lobby:season", args=[season.pk]),
        "heading": _("Points"),
        "in_points": True,
        "rows": [(place, label, Fraction(total)) for place, label, total in lines],
    }


def share_tournament(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed(), pk=pk)
    frame = reverse("lobby:embed_tournament", args=[get_language(), pk])
    page = reverse("lobby:tournament", args=[pk])
    return _share(request, tournament.name, page, frame, tournament=tournament)


def share_season(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    follows = season == shown_season()
    frame = reverse("lobby:embed_season", args=[get_language()] if follows else [get_language(), pk])
    page = reverse("lobby:season", args=[pk])
    return _share(request, season.name, page, frame, season=season, follows=follows)


def _share(request: HttpRequest, name: str, page: str, frame: str, **context: object) -> HttpResponse:
    address = site_url(request)
    context |= {"name": name, "page": page, "link": address + page, "frame": frame}
    context["snippet"] = format_html(FRAME, address + frame, name)
    return render(request, "lobby/sharing/share.html", context)
