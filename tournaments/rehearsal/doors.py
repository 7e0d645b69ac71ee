"""The demo's two doors. Outside `--demo` they do not exist."""

from django.conf import settings
from django.contrib import auth, messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.catalogue import GAMES
from league.players.members import add_guest
from league.players.models import User
from league.players.sign_in import sign_in
from league.refusals import Refused
from tournaments.rehearsal.demo import STAFF
from tournaments.rehearsal.practice import start_practice


def play(request: HttpRequest, game: str) -> HttpResponse:
    if not settings.TRIKON_DEMO or game not in GAMES:
        raise Http404
    return _play(request, game)


def staff(request: HttpRequest) -> HttpResponse:
    if not settings.TRIKON_DEMO:
        raise Http404
    return _staff(request)


@require_POST
def _play(request: HttpRequest, game: str) -> HttpResponse:
    known = request.user.player if isinstance(request.user, User) else None
    try:
        with transaction.atomic():
            player = known or add_guest(_("Guest"))
            table = start_practice(player, game)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect("/")
    if known is None:
        sign_in(request, player)
    return redirect("lobby:table", table.pk)


@require_POST
def _staff(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, username=STAFF)
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("admin:index")
