"""Downloads, tables that another site may put in a frame, and the page that offers them."""

from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from league.live.site_url import link_reach, site_url
from league.players.club import current_club
from league.seasons.divisions.zones import division_tables
from league.seasons.models import Season
from league.seasons.table import table_lines
from league.sheets.writing import sheet_response
from tournaments.events.models import Tournament
from tournaments.events.standings import standings
from tournaments.lobby.caching import cached_view
from tournaments.lobby.exports import awards_sheet, results_sheet, season_sheet, tournament_sheet
from tournaments.lobby.querysets import listed_tournaments
from tournaments.lobby.views.seasons import shown_season
from tournaments.posts.links import night_link, season_link
from tournaments.posts.texts import night_text, season_text

# An embedded page has no script, form or personal content, so any site may safely frame it.
EMBED_CSP = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'"
MAX_ROWS = 1000
IFRAME_HTML = (
    '<iframe src="{}" title="{}" width="100%" height="600" style="border: 0" loading="lazy"></iframe>'
)


def embedded(table: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    """Make a page of a function that gives `name`, `url`, `heading` and `rows`.

    The language is in the address, since a browser sends no cookie to another site's frame.
    """

    @login_not_required
    @xframe_options_exempt
    @require_safe
    @wraps(table)
    def view(request: HttpRequest, language: str, **which: int) -> HttpResponse:
        if language not in dict(settings.LANGUAGES):
            raise Http404
        with translation.override(language):
            if current_club().members_only:
                response = render(request, "lobby/sharing/embedded.html", {"shut": True}, status=403)
            else:
                context = table(**which)
                parts = context.get("divisions") or [("", context["rows"])]
                context["parts"] = [(name, rows[: _rows_wanted(request)]) for name, rows in parts if rows]
                response = render(request, "lobby/sharing/embedded.html", context)
        response["Content-Security-Policy"] = EMBED_CSP
        response["Content-Language"] = language
        return response

    return view


def _rows_wanted(request: HttpRequest) -> int:
    try:
        return min(max(int(request.GET["rows"]), 1), MAX_ROWS)
    except (KeyError, ValueError):
        return MAX_ROWS


@cached_view()
def tournament_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    return sheet_response(tournament.name, extension, *tournament_sheet(tournament))


@cached_view()
def season_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    return sheet_response(season.name, extension, *season_sheet(season))


@cached_view()
def awards_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    return sheet_response(f"{_('Awards')} - {season.name}", extension, *awards_sheet(season))


@cached_view()
def results_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    return sheet_response(f"{_('Results')} - {season.name}", extension, *results_sheet(season))


@cached_view("rows")
@embedded
def embedded_tournament(pk: int) -> dict[str, Any]:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    rows = [] if tournament.status == Tournament.Status.CANCELLED else standings(tournament)
    return {
        "name": tournament.name,
        "url": reverse("lobby:tournament", args=[pk]),
        "heading": tournament.format_rules.score_heading,
        "rows": [(row.place, row.entry.player.label, row.score) for row in rows],
    }


@cached_view("rows")
@embedded
def embedded_season(pk: int | None = None) -> dict[str, Any]:
    """With no season named it follows the current one, so that the snippet outlasts a season."""
    season = shown_season() if pk is None else get_object_or_404(Season, pk=pk)
    if season is None:
        return {"name": _("Season"), "url": reverse("lobby:season"), "rows": []}
    lines = table_lines(season).values_list("place", "player__label", "total")[:MAX_ROWS]
    divisions = [
        (one.name, [(m.line.place, m.line.player.label, m.line.points) for m in moves])
        for one, moves in division_tables(season)
    ]
    return {
        "divisions": divisions,
        "name": season.name,
        "url": reverse("lobby:season", args=[season.pk]),
        "heading": _("Points"),
        "in_points": True,
        "rows": [(place, label, Fraction(total)) for place, label, total in lines],
    }


def share_tournament(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    frame = reverse("lobby:embed_tournament", args=[get_language(), pk])
    page = reverse("lobby:tournament", args=[pk])
    picture = reverse("lobby:tournament_picture", args=[pk])
    link = night_link(tournament) or _link_from_home(request, page)
    text = night_text(tournament, link)
    return _share(
        request, tournament.name, page, link, frame, tournament=tournament, picture=picture, text=text
    )


def share_season(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    follows = season == shown_season()
    frame = reverse("lobby:embed_season", args=[get_language()] if follows else [get_language(), pk])
    page = reverse("lobby:season", args=[pk])
    picture = reverse("lobby:season_picture", args=[pk])
    link = season_link(season) or _link_from_home(request, page)
    text = season_text(season, link)
    return _share(
        request, season.name, page, link, frame, season=season, follows=follows, picture=picture, text=text
    )


def _link_from_home(request: HttpRequest, page: str) -> str:
    """A chat is read at home, where the room's address leads nowhere."""
    address = site_url(request)
    return address + page if link_reach(address) == "internet" else ""


def _share(
    request: HttpRequest, name: str, page: str, link: str, frame: str, **context: object
) -> HttpResponse:
    address = site_url(request)
    context |= {"name": name, "page": page, "link": link or address + page, "frame": frame}
    context["snippet"] = format_html(IFRAME_HTML, address + frame, name)
    return render(request, "lobby/sharing/share.html", context)
