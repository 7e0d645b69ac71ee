"""Signing in and out, and choosing a face."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from league.players.club import current_club
from league.players.faces import choose_face
from league.players.models import User
from league.players.sign_in import link_owner, sign_in_by_link
from league.players.sign_in_codes import sign_in_by_code
from league.refusals import Refused


@never_cache
def not_set_up(request: HttpRequest) -> HttpResponse:
    return redirect("/") if current_club().pk else render(request, "players/not_set_up.html")


@never_cache
@login_not_required
def sign_in(request: HttpRequest, token: str) -> HttpResponse:
    """Messengers fetch a link to draw its preview, so only the button signs anyone in."""
    if request.method == "POST" and sign_in_by_link(request, token):
        return redirect(settings.OWN_TABLE_URL)
    player = link_owner(token)
    if player is None:
        return render(request, "players/sign_in_help.html", {"dead_link": True}, status=404)
    if request.user.is_authenticated and request.user.player_id == player.pk:
        return redirect("/")
    response = render(request, "players/sign_in.html", {"link_owner": player})
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


@never_cache
@sensitive_post_parameters()
@login_not_required
def sign_in_help(request: HttpRequest) -> HttpResponse:
    context = {"way_back": _shared_page(request.POST.get("next") or request.GET.get("next", ""))}
    if request.method == "POST":
        typed = request.POST.get("code", "")
        try:
            player = sign_in_by_code(request, typed)
        except Refused as refusal:
            context |= {"problem": refusal.message, "typed": typed[:40]}
        else:
            messages.success(request, _("Signed in as %(who)s") % {"who": player})
            return redirect(context["way_back"] or "/")
    return render(request, "players/sign_in_help.html", context)


def _shared_page(path: str) -> str:
    """Its address, or "" for any other: that may be another site's, or take only a form."""
    try:
        match = resolve(path.partition("?")[0])
    except Resolver404:
        return ""
    return reverse(match.view_name, kwargs=match.kwargs) if match.view_name in settings.SHARED_URLS else ""


@require_POST
@login_not_required
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("/")


@never_cache
def face_page(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User) or request.user.player is None:
        return redirect("players:sign_in_help")
    if request.method != "POST":
        return render(request, "players/face.html")
    try:
        choose_face(request.POST.get("face", ""), by=request.user)
        messages.success(request, _("That is your face now."))
    except Refused as refusal:
        messages.error(request, refusal.message)
    return redirect("players:face")
