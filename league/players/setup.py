"""The first start: naming the club and making its first organiser."""

from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import check_settings, clear_club_cache
from league.players.models import Club, User
from league.players.one_time_links import setup_token
from league.players.roles import Role
from league.players.staff import add_staff
from league.refusals import Refused


def setup_path() -> str | None:
    """The path of the one-time link, or None when the club is set up."""
    return None if Club.objects.exists() else reverse("setup:club", args=[setup_token()])


@transaction.atomic
def set_up_club(
    name: str, *, language: str = "en", time_zone: str = "UTC", username: str, password: str
) -> User:
    """Create the club, and return its first organiser, who holds every role."""
    club = Club(pk=1, name=name, language=language, time_zone=time_zone)
    check_settings(club)
    try:
        # If two submit at once, the primary key lets only one succeed.
        with transaction.atomic():
            club.save(force_insert=True)
    except IntegrityError:
        raise Refused(_("This club is already set up. Sign in instead."), "already_set_up") from None
    clear_club_cache()
    organiser = add_staff(username, password, Role.values, by=None)
    record(organiser, gettext_noop("Set up the club"), club)
    return organiser
