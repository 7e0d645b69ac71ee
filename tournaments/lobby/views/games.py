"""The games' pages. Each game has one template, `lobby/games/GAME.html`."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.catalogue import GAMES


def games_page(request: HttpRequest) -> HttpResponse:
    books = [(game, _(game.label), f"lobby/games/{game.name}.html") for game in GAMES.values()]
    return render(request, "lobby/games/list.html", {"books": books})


def game_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in GAMES:
        raise Http404
    game = GAMES[name]
    return render(request, f"lobby/games/{name}.html", {"game": game, "label": _(game.label)})
