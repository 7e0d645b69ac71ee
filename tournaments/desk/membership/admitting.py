"""The organiser's answer to a request to join."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from league.audit.trail import record
from league.ledger.opening_balances import admit_member
from league.players.admin_base import actor, admin_page
from league.players.club import lock_club
from league.players.matching import MemberMatcher
from league.players.models import JoinRequest, Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused


def _take(request_id: int, by: Actor) -> JoinRequest:
    require_role(by, Role.ORGANISER)
    lock_club()
    asked = JoinRequest.objects.filter(pk=request_id).first()
    if asked is None:
        raise Refused(_("That request has already been answered."), "answered")
    asked.delete()
    return asked


@transaction.atomic
def approve(request_id: int, *, by: Actor) -> Player:
    asked = _take(request_id, by)
    player = admit_member(asked.name, nickname=asked.nickname, email=asked.email, phone=asked.phone, by=by)
    record(by, gettext_noop("Approved a request to join"), player)
    return player


@transaction.atomic
def decline(request_id: int, *, by: Actor) -> None:
    _take(request_id, by)
    record(by, gettext_noop("Declined a request to join"))


def requests_page(request: HttpRequest) -> HttpResponse:
    matcher = MemberMatcher()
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
