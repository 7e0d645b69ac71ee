"""Staff accounts and their roles."""

from collections.abc import Collection

from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import lock_club
from league.players.models import Player, User
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused, require_valid
from league.spelling import fold

MIN_PASSWORD_LENGTH = 8


@transaction.atomic
def add_staff(
    username: str, password: str, roles: Collection[str], *, player: Player | None = None, by: Actor
) -> User:
    require_role(by, Role.ORGANISER)
    lock_club()
    user = User(username=username, player=player, is_staff=True)
    _set_password(user, password)
    _save(user, roles)
    record(by, gettext_noop("Added a staff account"), user, roles=sorted(roles))
    return user


@transaction.atomic
def change_staff(
    user: User, *, username: str, roles: Collection[str], player: Player | None, is_active: bool, by: Actor
) -> User:
    require_role(by, Role.ORGANISER)
    lock_club()
    user = _reload(user)
    user.username, user.player, user.is_active = username, player, is_active
    _save(user, roles)
    if not User.objects.filter(is_staff=True, is_active=True, groups__name=Role.ORGANISER).exists():
        message = _("The club needs an organiser. Give that role to someone else first.")
        raise Refused(message, "last_organiser")
    details = {"roles": sorted(roles), "active": is_active, "player": user.player_id}
    record(by, gettext_noop("Changed a staff account"), user, reason="", **details)
    return user


@transaction.atomic
def set_staff_password(user: User, password: str, *, by: Actor) -> User:
    """Replace a forgotten password, which signs that account out everywhere."""
    require_role(by, Role.ORGANISER)
    user = _reload(user)
    _set_password(user, password)
    user.save(update_fields=["password"])
    record(by, gettext_noop("Set a new password"), user)
    return user


def _reload(user: User) -> User:
    if found := User.objects.filter(pk=user.pk, is_staff=True).first():
        return found
    raise Refused(_("A player's own login cannot become a staff account. Add a new account."), "not_staff")


def _set_password(user: User, password: str) -> None:
    if len(password) < MIN_PASSWORD_LENGTH:
        message = _("Choose a password of at least %(least)s characters.") % {"least": MIN_PASSWORD_LENGTH}
        raise Refused(message, "weak_password")
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages), "weak_password") from None
    user.set_password(password)


def _save(user: User, roles: Collection[str]) -> None:
    user.username = User.normalize_username(user.username.strip())
    require_valid(user, ["username"])
    others = User.objects.filter(is_staff=True).exclude(pk=user.pk).values_list("username", flat=True)
    if fold(user.username) in map(fold, others):
        raise Refused(_("Someone already signs in by that name. Choose another."), "username_taken")
    if not roles or not set(roles) <= set(Role.values):
        raise Refused(_("Choose at least one role. To shut an account, switch it off."), "no_role")
    user.save()
    user.groups.set([Group.objects.get_or_create(name=role)[0] for role in roles])
