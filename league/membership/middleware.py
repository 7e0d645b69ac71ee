"""Signing a newcomer in, in the browser from which they asked to join, once they are approved."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from league.membership.joining import promised_link
from league.players.models import JoinRequest
from league.players.sign_in import sign_in_by_link

View = Callable[[HttpRequest], HttpResponse]
ASKED = "asked_to_join"
"""In the session: the request's id, and the link that its approval brings to life."""


def await_answer(request: HttpRequest, asked: JoinRequest) -> None:
    """Whoever is signed in is asking for a friend, and stays who they are."""
    if not request.user.is_authenticated or _is_no_member(request):
        request.session[ASKED] = [asked.pk, promised_link(asked)]


def is_waiting(request: HttpRequest) -> bool:
    return ASKED in request.session


def _is_no_member(request: HttpRequest) -> bool:
    player = getattr(request.user, "player", None)
    return player is not None and not player.is_member


def sign_in_once_approved(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Only when a page is opened: signing in renews the CSRF token, which would spoil a form on its way.
        opens_page = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if not (opens_page and is_waiting(request)):
            return get_response(request)
        request_id, link = request.session[ASKED]
        is_someone_else = request.user.is_authenticated and not _is_no_member(request)
        if is_someone_else or not JoinRequest.objects.filter(pk=request_id).exists():
            del request.session[ASKED]
            if not is_someone_else and sign_in_by_link(request, link):
                messages.success(request, _("Your request is approved, and you are signed in. Welcome!"))
                if "sent" in request.GET:
                    return redirect("/")
        return get_response(request)

    return middleware
