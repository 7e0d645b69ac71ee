from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from league.figures import grouped
from league.players.models import Player
from league.players.role_admin import actor, is_confirmed
from league.previews import PROMISED, act_as_promised, promise_of
from league.refusals import Refused
from tournaments.events.entries import check_in, enter, rebuy, why_no_rebuy, withdraw
from tournaments.events.locking import lock_tournament, require_not_over
from tournaments.events.models import Entry, Tournament
from tournaments.lobby.listing import listed

Act = Callable[[HttpRequest, Tournament, Player], HttpResponse | None]


def players_own(act: Act) -> Callable[[HttpRequest, int], HttpResponse]:
    """Unless the act gives a page, go back to the tournament, with the refusal if there was one."""

    @wraps(act)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        tournament = get_object_or_404(listed(), pk=pk)
        player = getattr(request.user, "player", None)
        if player is None or player.is_guest:
            return redirect("players:sign_in_help")
        back = redirect("lobby:tournament", pk)
        try:
            with transaction.atomic() if PROMISED in request.POST else nullcontext():
                if PROMISED in request.POST:
                    tournament = lock_tournament(pk)
                return act_as_promised(request, lambda asked: act(asked, tournament, player) or back)
        except Refused as refusal:
            messages.error(request, refusal.message)
        return back

    return view


def _entry(tournament: Tournament, player: Player) -> Entry:
    entry = tournament.entries.filter(player=player).first()
    if entry is None:
        raise Refused(_("You are not entered."), "not_entered")
    return entry


def _ask(request: HttpRequest, tournament: Tournament, **context: Any) -> HttpResponse:
    context |= {"tournament": tournament, PROMISED: promise_of(*context["consequences"])}
    return TemplateResponse(request, "lobby/getting_in/confirm.html", context)


@require_POST
@players_own
def enter_now(request: HttpRequest, tournament: Tournament, player: Player) -> None:
    enter(tournament, player, by=actor(request))


@require_POST
@players_own
def check_in_now(request: HttpRequest, tournament: Tournament, player: Player) -> None:
    check_in(_entry(tournament, player), by=actor(request))


@players_own
def withdraw_page(request: HttpRequest, tournament: Tournament, player: Player) -> HttpResponse | None:
    require_not_over(tournament)
    entry = _entry(tournament, player)
    if entry.status not in (Entry.Status.ENTERED, Entry.Status.WAITING):
        return None
    if is_confirmed(request):
        withdraw(entry, by=actor(request))
        return None
    if entry.status == Entry.Status.WAITING:
        said = [_("You lose your place on the waiting list.")]
    elif entry.sitter_id is None:
        said = [_("Your place goes to whoever is waiting for one.")]
        said += [_("Your buy-in is refunded in full.")] if tournament.buy_in else []
    elif tournament.real_cards:
        said = [
            _("The round in play counts in full. Each round that you miss gives the absence score."),
            _("If you must go before the round ends, tell the organiser and leave your chips to be counted."),
        ]
        said += [_("Your buy-in is not refunded.")] if tournament.buy_in else []
    else:
        said = [
            _("You leave after the hand in play, and cannot enter again.")
            if tournament.is_knockout
            else _("You leave after the hand in play. Each round that you miss gives the absence score.")
        ]
        said += [_("Your buy-in is not refunded.")] if tournament.buy_in else []
    title = _("Leave this tournament?")
    button = _("Withdraw my entry") if entry.sitter_id is None else _("Leave the tournament")
    return _ask(request, tournament, title=title, consequences=said, button=button, danger=True)


@players_own
def rebuy_page(request: HttpRequest, tournament: Tournament, player: Player) -> HttpResponse | None:
    entry = _entry(tournament, player)
    if reason := why_no_rebuy(tournament, entry):
        raise Refused(reason)
    if is_confirmed(request):
        rebuy(entry, by=actor(request))
        return None
    said = [
        _("Club chips paid into the pool: %(amount)s.") % {"amount": grouped(tournament.buy_in)},
        _("You take the next free chair, with a stack of %(amount)s.")
        % {"amount": grouped(tournament.starting_chips)},
        _("This cannot be undone."),
    ]
    return _ask(request, tournament, title=_("Buy back in?"), consequences=said, button=_("Buy back in"))
