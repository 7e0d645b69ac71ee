"""Changing the club's settings."""

from functools import cache
from zoneinfo import available_timezones

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import forget_club, lock_club
from league.players.labels import relabel
from league.players.models import Club
from league.players.roles import Actor, Role, require_role
from league.players.validation import require_valid
from league.refusals import Refused
from league.spelling import tidy

SETTINGS = [field.name for field in Club._meta.fields if not field.primary_key]


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def check_settings(club: Club) -> None:
    club.name = tidy(club.name)
    require_valid(club, SETTINGS)
    if club.time_zone not in time_zones():
        raise Refused(_("Choose a time zone from the list, such as Europe/Moscow."), "bad_time_zone")


@transaction.atomic
def change_club(*, by: Actor, **settings: object) -> Club:
    require_role(by, Role.ORGANISER)
    club = lock_club()
    changed = {name: value for name, value in settings.items() if getattr(club, name) != value}
    for name, value in changed.items():
        setattr(club, name, value)
    check_settings(club)
    if changed:
        club.save(update_fields=list(changed))
        forget_club()
        if changed.keys() & {"nicknames_only", "language"}:
            relabel(club)
        record(by, gettext_noop("Changed the club's settings"), club, settings=changed)
    return club
