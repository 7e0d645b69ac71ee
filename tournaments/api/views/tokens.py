"""One's own tokens: on the site for a player, and in the admin for staff."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from league.players.admin_base import actor, admin_page
from league.players.double_submit import act_once, shown_once
from league.players.roles import Role, has_role
from league.refusals import refusal_on
from tournaments.api.models import Token
from tournaments.api.tokens import MAX_NAME_LENGTH, make_token, revoke_token, working_tokens


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("What it is for"), max_length=MAX_NAME_LENGTH, help_text=_("Such as “Table on our website”.")
    )
    read_only = forms.BooleanField(
        label=_("Read only"), required=False, help_text=_("It sees all that you see, and changes nothing.")
    )


class RevokeForm(forms.Form):
    revoke = forms.IntegerField()


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def player_tokens(request: HttpRequest) -> HttpResponse:
    if request.user.is_staff:
        return redirect("staff_tokens")
    return act_once(
        request, lambda: _tokens_page(request, partial(render, request, "api/player_tokens.html"))
    )


@require_http_methods(["GET", "HEAD", "POST"])
def staff_tokens(request: HttpRequest) -> HttpResponse:
    def show(context: dict[str, Any]) -> HttpResponse:
        if has_role(request.user, Role.ORGANISER):
            context["others"] = working_tokens(Token.objects.exclude(user=actor(request)))
        return admin_page(request, "api/staff_tokens.html", _("API tokens"), **context)

    return _tokens_page(request, show)


def _tokens_page(request: HttpRequest, show: Callable[[dict[str, Any]], HttpResponse]) -> HttpResponse:
    """Revoke or make a token. A new secret is in this response, since a redirect would have to store it."""
    user, secret, revoking = actor(request), "", RevokeForm(request.POST)
    if revoking.is_valid():
        revoke_token(get_object_or_404(Token, pk=revoking.cleaned_data["revoke"]), by=user)
        messages.success(request, _("The token is revoked. It no longer works."))
        return redirect(request.path)
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            secret = make_token(user, **form.cleaned_data, by=user)[1]
            form = TokenForm()
    page = show({"form": form, "secret": secret, "tokens": working_tokens(user.api_tokens.all())})
    return shown_once(page, then=request.path) if secret else page
