"""Starting and leaving a practice game, and the demo's buttons for playing and for signing in as staff."""

from django.contrib import auth, messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.catalogue import GAMES
from league.players.members import add_practice_player
from league.players.models import User
from league.players.ratelimit import ratelimit
from league.players.sign_in import sign_in
from league.refusals import Forbidden, Refused
from tournaments.events.models import Entry, Tournament
from tournaments.rehearsal.demo import STAFF_USERNAME
from tournaments.rehearsal.practice import GUEST_KEPT_FOR, hint_for, leave_practice, start_practice
from tournaments.rehearsal.throwaway_club import is_plain_demo

MAX_GUESTS_PER_TEN_MINUTES = 15


def practise(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES:
        raise Http404
    if request.method != "POST":
        return redirect("lobby:game", game)
    if isinstance(request.user, User) and request.user.player is None:
        # Becoming a guest would sign them out of the desk.
        messages.error(
            request,
            _("This staff account has no player. Open your sign-in card or a private window to practise."),
        )
        return redirect("lobby:game", game)
    return sit_down(request, game)


@require_POST
def sit_down(request: HttpRequest, game: str) -> HttpResponse:
    """Start a practice game. A visitor is signed in as a new guest."""
    known = request.user.player if isinstance(request.user, User) else None
    try:
        if known is None:
            ratelimit(request, "guest", most=MAX_GUESTS_PER_TEN_MINUTES, seconds=600)
        with transaction.atomic():
            player = known or add_practice_player(_("Guest"))
            table = start_practice(player, game)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect("lobby:game", game)
    if known is None:
        sign_in(request, player)
    if player.is_practice_only:
        request.session.set_expiry(GUEST_KEPT_FOR)
    return redirect("lobby:table", table.pk)


@require_POST
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    own = Entry.objects.filter(player=getattr(request.user, "player_id", None) or 0)
    entry = get_object_or_404(own, tournament__pk=pk, tournament__kind=Tournament.Kind.PRACTICE)
    if entry.tournament.is_running:
        leave_practice(entry.player)
        # Its page now shows the summary.
        if table := entry.tournament.tables.exclude(last_hand=None).only("pk").first():
            return redirect("lobby:table", table.pk)
    return redirect("lobby:game", entry.tournament.game)


@never_cache
@require_safe
def hint(request: HttpRequest, pk: int) -> JsonResponse:
    try:
        name, amount, reason = hint_for(getattr(request.user, "player_id", None), pk)
    except Refused as refusal:
        return JsonResponse(
            {"message": refusal.message}, status=403 if isinstance(refusal, Forbidden) else 409
        )
    return JsonResponse({"move": name, "amount": amount, "reason": reason.render(_)})


def demo_play(request: HttpRequest, game: str) -> HttpResponse:
    if not is_plain_demo() or game not in GAMES:
        raise Http404
    return sit_down(request, game)


def demo_staff_login(request: HttpRequest) -> HttpResponse:
    if not is_plain_demo():
        raise Http404
    return _log_in_as_staff(request)


@require_POST
def _log_in_as_staff(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, username=STAFF_USERNAME)
    auth.login(request, user)
    return redirect("admin:index")
