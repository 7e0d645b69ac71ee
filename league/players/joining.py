"""Asking to join. The organiser's answer is in `tournaments.desk.membership.admitting`."""

from django.db import transaction
from django.utils.translation import gettext as _

from league.players.club import lock_club
from league.players.members import DETAILS
from league.players.models import JoinRequest
from league.refusals import Refused, require_valid
from league.spelling import tidy

MAX_WAITING = 200


@transaction.atomic
def ask_to_join(name: str, *, nickname: str = "", email: str = "", phone: str = "", note: str = "") -> None:
    """Anyone may ask, and learns nothing of who is a member. Asking twice makes one request."""
    if not lock_club().open_to_requests:
        raise Refused(_("The club takes no requests through the site. Speak to the organiser."), "closed")
    asked = JoinRequest(
        name=tidy(name), nickname=tidy(nickname), email=tidy(email), phone=tidy(phone), note=tidy(note)
    )
    require_valid(asked, [*DETAILS, "note"])
    if JoinRequest.objects.filter(**{field: getattr(asked, field) for field in DETAILS}).exists():
        return
    if JoinRequest.objects.count() >= MAX_WAITING:
        raise Refused(_("Too many requests are waiting. Try again in a few days."), "too_many")
    asked.save()
