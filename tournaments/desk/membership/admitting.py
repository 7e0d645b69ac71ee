"""The organiser's answer to a request to join."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.welcome import admit_member
from league.players.club import lock_club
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
