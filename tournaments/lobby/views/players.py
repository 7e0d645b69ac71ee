"""The list of players, each one's record, and the rating lists."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.catalogue import GAMES
from league.ledger.accounts import club_balance
from league.membership.merging import merged_into
from league.players.middleware import is_publishing
from league.players.models import Player
from league.seasons import player_stats
from league.seasons.awards import awards_of_player
from league.seasons.models import Rating, Result, TableLine, shown_rating
from league.seasons.plackett_luce import RatingState
from league.seasons.ratings import rating_list
from tournaments.events.models import Tournament
from tournaments.lobby.caching import for_all_languages
from tournaments.lobby.charts import line_chart
from tournaments.lobby.history_pages import history_page
from tournaments.lobby.querysets import night_urls, upcoming_tournaments
from tournaments.lobby.views.seasons import PAGE_SIZE, points_chart

MAX_LATEST = 5


def _member(pk: int) -> Player:
    return get_object_or_404(Player.objects.members(), pk=pk)


def follow_merges(view: Callable[..., HttpResponse], argument: str = "pk") -> Callable[..., HttpResponse]:
    """Redirect a page of a record that was merged away to the same page of the record that was kept."""

    @wraps(view)
    def following(request: HttpRequest, **arguments: int) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Http404:
            if not (request.resolver_match and (kept := merged_into(arguments[argument]))):
                raise
            address = reverse(request.resolver_match.view_name, kwargs=arguments | {argument: kept})
            return redirect(address, permanent=True)

    return following


def players_page(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")[:100]
    found = Player.objects.members().search(query, public=True).order_by("retired", "label_key", "pk")
    page = Paginator(found.prefetch_related("ratings"), PAGE_SIZE).get_page(request.GET.get("page"))
    results = Result.objects.filter(player__in=list(page), night__is_rehearsal=False)
    played = dict(results.values_list("player_id").annotate(Count("pk")))
    rows = []
    for player in page:
        ratings = {rating.game: rating for rating in player.ratings.all()}
        rows.append((player, played.get(player.pk, 0), [ratings.get(game) for game in GAMES]))
    games = [_(game.label) for game in GAMES.values()]
    context = {"query": query, "page": page, "rows": rows, "games": games}
    return render(request, "lobby/players/list.html", context)


def _record(pk: int, *, is_published: bool) -> dict[str, Any]:
    """A published record leaves out what others' nights change, so it is made only when its player plays."""
    player = _member(pk)
    lines = [] if is_published else list(player_stats.seasons_of(player))
    seasons: Sequence[TableLine | player_stats.SeasonLine] = (
        player_stats.final_places_of(player) if is_published else lines
    )
    return {
        "player": player,
        "totals": player_stats.totals_of(player),
        "results": _with_urls(player_stats.results_of(player)[:MAX_LATEST]),
        "rivalries": player_stats.rivalries(player_stats.head_to_head(player)[:MAX_LATEST]),
        "games": _games(player),
        "seasons": seasons,
        "awards": awards_of_player(player, only_final=is_published),
        "titles": [line for line in seasons if line.place == 1 and line.season.is_closed],
        "points_chart": points_chart(lines[0].season, lines[:1]) if lines else None,
    }


def player_page(request: HttpRequest, pk: int) -> HttpResponse:
    context = for_all_languages(request, lambda: _record(pk, is_published=is_publishing(request)))
    player = context["player"]
    if getattr(request.user, "player_id", None) == player.pk:
        context |= {
            "is_own": True,
            "balance": club_balance(player.pk),
            "coming": upcoming_tournaments().first(),
        }
        entries = player.entries.active().exclude(tournament__kind=Tournament.Kind.OPEN_TABLE)
        context["is_entered"] = entries.filter(tournament__finished_at=None).exists()
    return render(request, "lobby/players/detail.html", context)


def results_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = _member(pk)
    page = history_page(player_stats.results_of(player), PAGE_SIZE, request.GET.get("page"))
    context = {"player": player, "page": page, "results": _with_urls(page)}
    return render(request, "lobby/players/results.html", context)


def opponents_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = _member(pk)
    page = Paginator(list(player_stats.head_to_head(player)), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"player": player, "page": page, "rivalries": player_stats.rivalries(page)}
    return render(request, "lobby/players/opponents.html", context)


def _with_urls(results: Iterable[Result]) -> list[tuple[Result, str]]:
    urls = night_urls(result.night for result in results)
    return [(result, urls[result.night_id]) for result in results]


def _games(player: Player) -> list[dict[str, Any]]:
    """For each game that they have played: the rating, its chart and the figures."""
    ratings = {rating.game: rating for rating in player.ratings.all()}
    history, figures = player_stats.rating_history(player), player_stats.stats_of(player)
    games = []
    for name, game in GAMES.items():
        if steps := history.get(name):
            values = [shown_rating(RatingState().mu), *(shown for _day, shown in steps)]
            chart = line_chart([day for day, _shown in steps], [(_("Rating"), values)])
            rating = {"rating": ratings.get(name), "best": max(values[1:]), "chart": chart}
            games.append({"name": name, "label": _(game.label), "figures": figures.get(name), **rating})
    return games


def ratings_page(request: HttpRequest, game: str = "") -> HttpResponse:
    """With no game named, the first that anyone has a rating in."""
    if not game:
        rated = set(Rating.objects.values_list("game", flat=True).distinct())
        game = min(GAMES, key=lambda name: name not in rated)
    if game not in GAMES:
        raise Http404
    page = Paginator(rating_list(game), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(None if r.is_provisional else place, r) for place, r in enumerate(page, page.start_index())]
    games = [(name, _(engine.label)) for name, engine in GAMES.items()]
    context = {"game": game, "games": games, "page": page, "rows": rows}
    return render(request, "lobby/players/ratings.html", context)
