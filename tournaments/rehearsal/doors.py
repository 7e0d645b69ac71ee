"""The demo's two doors. Outside `--demo` they do not exist."""

from django.conf import settings
from django.contrib import auth
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from games.catalogue import GAMES
from league.players.models import User
from tournaments.rehearsal.demo import STAFF
from tournaments.rehearsal.practice_pages import sit_down


def play(request: HttpRequest, game: str) -> HttpResponse:
    if not settings.TRIKON_DEMO or game not in GAMES:
        raise Http404
    return sit_down(request, game)


def staff(request: HttpRequest) -> HttpResponse:
    if not settings.TRIKON_DEMO:
        raise Http404
    return _staff(request)


@require_POST
def _staff(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, username=STAFF)
    auth.login(request, user)
    return redirect("admin:index")
