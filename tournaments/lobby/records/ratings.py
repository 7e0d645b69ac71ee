"""Each game's rating list."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.seasons.models import Rating
from league.seasons.ratings import rating_list
from tournaments.lobby.season_page import PAGE_SIZE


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
    return render(request, "lobby/records/ratings.html", context)
