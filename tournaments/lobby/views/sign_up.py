"""The page behind a night's sign-up link. It opens even on a members-only site, and shows no player."""

import secrets
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from league.live.site_url import site_url
from league.players.admin_base import actor
from league.players.models import Player
from league.players.ratelimit import ratelimit
from league.players.sign_in import sign_in_by_link, sign_in_path
from league.players.sign_in_codes import card_code, group_digits
from league.refusals import Refused, refusal_on
from tournaments.events.entries import has_room
from tournaments.events.forms import GuestForm
from tournaments.events.guests import is_sign_up_token, sign_up, sign_up_again, why_sign_up_is_closed
from tournaments.events.models import Tournament
from tournaments.lobby.querysets import listed_tournaments
from tournaments.posts.rankings import start_of

MAX_SIGN_UPS_PER_HOUR = 40
"""From one address. A visiting club may all sign up over one Wi-Fi."""
SIGNED_UP = "signed_up"
"""In the session: the id of the guest who signed up in this browser, and so may see their card in it."""


class SignUpForm(GuestForm):
    form_key = forms.CharField(
        min_length=32,
        max_length=32,
        initial=lambda: secrets.token_hex(16),
        widget=forms.HiddenInput,
        error_messages=dict.fromkeys(
            ("required", "min_length", "max_length"), gettext_lazy("Open the sign-up link again.")
        ),
    )


@never_cache
@login_not_required
def sign_up_page(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    tournament = listed_tournaments().filter(pk=pk).first()
    if tournament is None or not is_sign_up_token(tournament, token):
        return render(request, "lobby/sign_up/dead_link.html", status=404)
    player: Player | None = getattr(request.user, "player", None)
    if player and player.is_practice_only:
        player = None
    form = SignUpForm(tournament, request.POST if request.method == "POST" and not player else None)
    if request.method == "POST" and player:
        try:
            _require_same_buy_in(request, tournament, player)
            sign_up_again(tournament, token, player, by=actor(request))
        except Refused as refusal:
            messages.error(request, refusal.message)
        return redirect(request.path)
    if form.is_valid():
        with refusal_on(form):
            ratelimit(request, "sign_up", most=MAX_SIGN_UPS_PER_HOUR, seconds=3600)
            guest = sign_up(tournament, token, form.details(), form_key=form.cleaned_data["form_key"])
            # Signing in as the guest would sign them out of the desk.
            if request.user.is_staff:
                messages.success(request, _("%(player)s is entered as a guest.") % {"player": guest})
            elif sign_in_by_link(request, guest.link_token):
                request.session[SIGNED_UP] = guest.pk
            return redirect(request.path)
    context: dict[str, Any] = {
        "tournament": tournament,
        "start": start_of(tournament),
        "form": form,
        "player": player,
        "entry": player and tournament.entries.current().filter(player=player).first(),
        "why_closed": why_sign_up_is_closed(tournament),
        "is_full": not has_room(tournament),
    }
    if player and request.session.get(SIGNED_UP) == player.pk:
        context |= {"link": site_url(request) + sign_in_path(player), "code": group_digits(card_code(player))}
    response = render(request, "lobby/sign_up/page.html", context)
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def _require_same_buy_in(request: HttpRequest, tournament: Tournament, player: Player) -> None:
    """A member pays from their own chips, so only what the page showed."""
    if player.is_member and request.POST.get("buy_in") != str(tournament.buy_in):
        raise Refused(_("The buy-in has changed. Look at it again before you enter."), "stale_preview")
