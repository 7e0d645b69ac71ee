"""The requests to join that wait for an answer."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from league.players.matching import Matcher
from league.players.models import JoinRequest
from league.players.role_admin import actor, admin_page
from tournaments.desk.membership.admitting import approve, decline


def requests_page(request: HttpRequest) -> HttpResponse:
    matcher = Matcher()
    waiting = [(asked, matcher.lookalikes(asked)) for asked in JoinRequest.objects.all()]
    return admin_page(request, "desk/membership/requests.html", _("Requests to join"), waiting=waiting)


@require_POST
def approve_request(request: HttpRequest, pk: int) -> HttpResponse:
    player = approve(pk, by=actor(request))
    message = _("%(player)s is now a member. Send them this link, or show them the code.")
    contacts = " · ".join(filter(None, (player.email, player.phone)))
    messages.success(request, f"{message % {'player': player.full_label}} {contacts}")
    return redirect("admin:players_player_card", player.pk)


@require_POST
def decline_request(request: HttpRequest, pk: int) -> HttpResponse:
    decline(pk, by=actor(request))
    messages.success(request, _("The request is declined, and its details are deleted."))
    return redirect("membership:requests")
