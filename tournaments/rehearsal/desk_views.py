"""The desk's page that starts a rehearsal, and the ways into, round and out of one."""

from urllib.parse import urlsplit

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from league.laptop import running
from league.live.room import room
from league.players.admin_base import actor, admin_page
from league.players.models import User
from league.refusals import Refused
from tournaments.events.models import Tournament
from tournaments.rehearsal import process
from tournaments.rehearsal.throwaway_club import RehearsalSetup, own_setup

PAGE = "rehearsal:desk"
PLACES = {"control-room": "admin:events_tournament_night", "projector": "lobby:projector"}


def _why_not_here(request: HttpRequest) -> str:
    """This guards nothing. Another device could not reach the rehearsal, so it is told where to go."""
    if process.is_possible() and urlsplit(f"//{request.get_host()}").hostname not in (
        "127.0.0.1",
        "localhost",
    ):
        address = f"http://127.0.0.1:{room.port}{reverse(PAGE)}"
        return _("A rehearsal opens only on the computer that runs Trikon, at %(address)s") % {
            "address": address
        }
    return ""


def rehearsal_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _start_or_end(request)
    elsewhere = _why_not_here(request)
    rehearsal = None if elsewhere else process.current_rehearsal()
    is_awaited = "starting" in request.GET
    if is_awaited and not rehearsal:
        messages.error(request, _("The rehearsal did not start. Try again; the reason is in trikon.log."))
        return redirect(PAGE)
    why_not = elsewhere or process.why_no_rehearsal()
    response = admin_page(request, "rehearsal/desk.html", _("Rehearsal"), own=rehearsal, why_not=why_not)
    if rehearsal and not rehearsal.sign_in_url:
        response["Refresh"] = "1"
    elif rehearsal and is_awaited:
        # The content security policy lets no form's redirect lead to another port.
        response["Refresh"] = f"0; url={rehearsal.sign_in_url}"
    return response


def _start_or_end(request: HttpRequest) -> HttpResponse:
    if "end" in request.POST:
        process.end_rehearsal(by=actor(request))
        messages.success(request, _("The rehearsal is over. Nothing of it was kept."))
        return redirect("admin:index")
    if reason := _why_not_here(request):
        raise Refused(reason, "not_here")
    desk_url = request.build_absolute_uri(reverse("admin:index"))
    process.start_rehearsal(request.POST.get("game", ""), desk_url=desk_url, by=actor(request))
    return redirect(reverse(PAGE, query={"starting": 1}))


def _setup_or_404() -> RehearsalSetup:
    if setup := own_setup():
        return setup
    raise Http404


@login_not_required
@never_cache
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    if not constant_time_compare(secret, _setup_or_404().secret):
        raise Http404
    if not request.user.is_staff:
        auth.login(request, User.objects.filter(is_staff=True, is_active=True).earliest("pk"))
        request.session.set_expiry(0)
        advice = _("Seven bots and you are entered. Press “Start now”, and then “My seat” at the top.")
        messages.info(request, advice)
    return go_to(request, "control-room")


@never_cache
def go_to(request: HttpRequest, place: str) -> HttpResponse:
    """To the tournament in play, or else the one that was scheduled last."""
    _setup_or_404()
    if place not in PLACES:
        raise Http404
    tournaments = Tournament.objects.listed().order_by("pk")
    tournament = tournaments.filter(status=Tournament.Status.RUNNING).last() or tournaments.last()
    return redirect(PLACES[place], tournament.pk) if tournament else redirect("admin:index")


@login_not_required
def end(request: HttpRequest) -> HttpResponse:
    return _end(request, _setup_or_404())


@require_POST
def _end(request: HttpRequest, setup: RehearsalSetup) -> HttpResponse:
    # So that the desk, which the browser opens next, no longer counts it as open.
    running.forget_site()
    running.ask_to_stop()
    response = render(request, "rehearsal/over.html", {"desk_url": setup.desk_url})
    response["Refresh"] = f"0; url={setup.desk_url}"
    return response
