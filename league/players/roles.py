"""The staff's roles, which are Django groups, and the checks that use cases make."""

from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from league.players.models import User
from league.refusals import Forbidden

Actor = User | None
"""Who calls a use case. None is the site itself: the clock, or a command run on its machine."""


class Role(models.TextChoices):
    ORGANISER = "organiser", _("Organiser")
    REFEREE = "referee", _("Referee")
    TREASURER = "treasurer", _("Treasurer")


def roles_of(user: User | AnonymousUser) -> frozenset[str]:
    if not (user.is_active and user.is_staff):
        return frozenset()
    # Cached on the instance, which lives for one request, as Django caches permissions.
    if "_roles" not in vars(user):
        vars(user)["_roles"] = frozenset(user.groups.values_list("name", flat=True))
    return frozenset(vars(user)["_roles"])


def has_role(user: User | AnonymousUser, *roles: Role) -> bool:
    return not roles_of(user).isdisjoint(roles)


def require_role(by: Actor, *roles: Role) -> None:
    """Refuse anyone who holds none of the roles."""
    if by is not None and not has_role(by, *roles):
        names = ", ".join(str(role.label) for role in roles)
        raise Forbidden(_("This needs one of these roles: %(roles)s. Ask the organiser.") % {"roles": names})


def require_self_or_role(by: Actor, player_id: int, *roles: Role) -> None:
    if by is None or by.player_id != player_id:
        require_role(by, *roles)
