"""The archive, the working of one total, and nights that were played without the site."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from league.players.models import Player
from league.players.roles import Role, has_role
from league.seasons.models import Season
from league.seasons.past_nights import past_nights
from league.seasons.schemes import points_for
from league.seasons.table import archive, line_of
from tournaments.lobby.listing import latest_nights, night_url
from tournaments.lobby.season_page import PAGE_SIZE, race, rules_context

SEASONS_A_PAGE = 12


def archive_page(request: HttpRequest) -> HttpResponse:
    page = Paginator(archive(), SEASONS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "lobby/records/archive.html", {"page": page})


def nights_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    ids = season.nights.reverse().values_list("pk", flat=True)
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    nights = latest_nights(season.nights.filter(pk__in=list(page)))
    return render(request, "lobby/records/nights.html", {"season": season, "page": page, "nights": nights})


def working_page(request: HttpRequest, pk: int, player_id: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    line = line_of(season, get_object_or_404(Player.objects.members(), pk=player_id))
    if line is None:
        raise Http404
    page = Paginator(line.scores[::-1], PAGE_SIZE).get_page(request.GET.get("page"))
    results = line.player.results.filter(night__in=[score.night for score in page])
    held = {result.night_id: result for result in results}
    context: dict[str, Any] = {
        **rules_context(season),
        "line": line,
        "page": page,
        "rows": [(score, held.get(score.night.pk), night_url(score.night)) for score in page],
        "short_by": season.least_played - line.played,
        "chart": race(season, [line]),
    }
    return render(request, "lobby/records/working.html", context)


def past_night_page(request: HttpRequest, pk: int) -> HttpResponse:
    night = get_object_or_404(past_nights().select_related("season"), pk=pk)
    results = night.results.select_related("player").order_by("place", "player__label_key", "pk")
    page = Paginator(results, 2 * PAGE_SIZE).get_page(request.GET.get("page"))
    changes = dict(night.rating_steps.values_list("player_id", "change"))
    season = night.season
    rows = [
        (r, season and points_for(season, night, r.place, r.shared_by, r.chips_won), changes.get(r.player_id))
        for r in page
    ]
    may_correct = has_role(request.user, Role.ORGANISER)
    context = {"night": night, "page": page, "rows": rows, "may_correct": may_correct}
    return render(request, "lobby/records/past_night.html", context)
