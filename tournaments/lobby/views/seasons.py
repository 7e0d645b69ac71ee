"""A season's table and nights, the breakdown of one player's points, and the archive."""

from collections.abc import Sequence
from sys import maxsize
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string

from league.players.middleware import is_publishing
from league.players.models import Player
from league.players.roles import Role, has_role
from league.seasons.awards import HeldAward, awards_of_season
from league.seasons.divisions.lineup import Lineup
from league.seasons.lifecycle import latest_open_season
from league.seasons.models import Night, Season, TableLine
from league.seasons.past_nights import past_nights
from league.seasons.schemes import FIXED_TABLE, points_for, read_place_points
from league.seasons.table import archive, own_line, running_totals, scores_of, table_lines
from league.seasons.team_table import past_night_team_standings
from tournaments.lobby.caching import cached_html, for_all_languages
from tournaments.lobby.charts import Chart, line_chart
from tournaments.lobby.divisions import DIVIDED_PAGE_SIZE, line_context, tables_on
from tournaments.lobby.querysets import latest_nights, listed_tournaments, night_urls, nights_of
from tournaments.payouts.season_prizes import season_prizes, season_team_table
from tournaments.payouts.team_prizes import team_prizes

PAGE_SIZE = 50
MAX_CHART_PLAYERS = 5
LATEST_NIGHTS = 5
SEASONS_PER_PAGE = 12


def shown_season() -> Season | None:
    """The open season, or between two seasons the last."""
    return latest_open_season() or Season.objects.first()


def points_chart(season: Season, lines: Sequence[TableLine]) -> Chart | None:
    nights = list(season.nights.only("season", "held_at"))
    series = [(line.player.label, running_totals(season, line, nights)) for line in lines]
    return line_chart([night.held_at for night in nights], series)


def rules_context(season: Season) -> dict[str, Any]:
    listed = read_place_points(season.place_points) if season.scheme == FIXED_TABLE else ()
    return {"season": season, "place_points": listed}


def season_context(season_id: int, page_number: str | None = None) -> dict[str, Any]:
    season = Season.objects.get(pk=season_id)
    is_divided = season.divisions.exists()
    size = maxsize if page_number == "all" else DIVIDED_PAGE_SIZE if is_divided else PAGE_SIZE
    page = Paginator(table_lines(season), size).get_page(page_number)
    leaders = list(table_lines(season).defer(None)[:MAX_CHART_PLAYERS])
    leaders = [line for line in leaders if line.division == leaders[0].division]
    return {
        **rules_context(season),
        "page": page,
        "lines": list(page),
        "divisions": tables_on(page, season) if is_divided else [],
        "champions": [line for line in leaders if line.place == 1] if season.is_closed else [],
        "team_table": season_team_table(season) if page.number == 1 else [],
        "race": points_chart(season, leaders),
        "prizes": season_prizes(season),
        "nights": latest_nights(nights_of(season), LATEST_NIGHTS),
        "finals": listed_tournaments().filter(season_final__season=season, finished_at=None),
        "awards": _with_night_urls(awards_of_season(season)),
    }


def _with_night_urls(awards: list[HeldAward]) -> list[tuple[HeldAward, list[tuple[object, ...]]]]:
    urls = night_urls(night for award in awards for _player, night in award.holders if night)
    return [(a, [(player, night, night and urls[night.pk]) for player, night in a.holders]) for a in awards]


def season_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The first page of the table is live."""
    season = shown_season() if pk is None else get_object_or_404(Season, pk=pk)
    context: dict[str, Any] = {"season": season, "open_seasons": Season.objects.filter(closed_at=None)}
    if season and (page := request.GET.get("page", "1")) != "1":
        context["later_page"] = cached_html(
            ("season", season.pk, page),
            lambda: render_to_string("lobby/live/season.html", season_context(season.pk, page)),
        )
    return render(request, "lobby/seasons/detail.html", context)


def archive_page(request: HttpRequest) -> HttpResponse:
    page = Paginator(archive(), SEASONS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "lobby/seasons/archive.html", {"page": page})


def nights_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    ids = nights_of(season).reverse().values_list("pk", flat=True)
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    nights = latest_nights(Night.objects.filter(pk__in=list(page)))
    return render(request, "lobby/seasons/nights.html", {"season": season, "page": page, "nights": nights})


def player_points_page(request: HttpRequest, pk: int, player_id: int) -> HttpResponse:
    context = for_all_languages(request, lambda: _points_context(request, pk, player_id))
    return render(request, "lobby/seasons/player_points.html", context)


def _points_context(request: HttpRequest, pk: int, player_id: int) -> dict[str, Any]:
    season = get_object_or_404(Season, pk=pk)
    player = get_object_or_404(Player.objects.members(), pk=player_id)
    # A published record changes only when its player plays.
    is_own_only = is_publishing(request)
    line = own_line(season, player) if is_own_only else table_lines(season).filter(player=player).first()
    if line is None:
        raise Http404
    page = Paginator(scores_of([line])[0][::-1], maxsize if is_own_only else PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    results = line.player.results.filter(night__in=[score.night for score in page])
    urls = night_urls(score.night for score in page)
    held = {result.night_id: result for result in results}
    return {
        **rules_context(season),
        **line_context(season, line),
        "line": line,
        "page": page,
        "rows": [(score, held.get(score.night.pk), urls[score.night.pk]) for score in page],
        "is_unplaced": max(line.played, bool(line.opening_points)) < season.least_played,
        "short_by": season.least_played - line.played,
        "chart": None if is_own_only else points_chart(season, [line]),
    }


def past_night_page(request: HttpRequest, pk: int) -> HttpResponse:
    night = get_object_or_404(past_nights().select_related("season"), pk=pk)
    results = night.results.select_related("player", "team").order_by("place", "player__label_key", "pk")
    page = Paginator(results, 2 * PAGE_SIZE).get_page(request.GET.get("page"))
    changes = dict(night.rating_steps.values_list("player_id", "change"))
    season, lineup, rows = night.season, Lineup(night.season), []
    for r in page:
        counts = lineup.counts_for(r.player_id, night.division)
        earned = points_for(season, night, r.place, r.shared_by, r.chips_won) if season and counts else None
        rows.append((r, earned, changes.get(r.player_id)))
    may_correct = has_role(request.user, Role.ORGANISER)
    context = {"night": night, "page": page, "rows": rows, "may_correct": may_correct}
    context["division"] = lineup.division(night.division)
    context["team_table"] = team_prizes(past_night_team_standings(night), pool=0, shares="")
    return render(request, "lobby/seasons/past_night.html", context)
