"""Authentication, permissions and throttling."""

import time
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.core.cache.backends.locmem import LocMemCache
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from league.live.site_url import is_closed_to_staff
from league.players.club import current_club
from league.players.models import User
from league.players.roles import Role, require_role
from league.refusals import Forbidden
from tournaments.api.models import Token
from tournaments.api.tokens import use_token

REQUESTS_A_MINUTE = 1200


class Permission(NamedTuple):
    """Who may call an operation. Its use case still makes its own, finer checks."""

    description: str
    allows_visitors: bool = False
    roles: tuple[Role, ...] = ()


def staff(*roles: Role) -> Permission:
    return Permission(" or ".join(f"the {role.value}" for role in roles), roles=roles)


def signed_in(description: str) -> Permission:
    return Permission(description)


ANYONE = Permission("anyone, or any member if the club is members-only", allows_visitors=True)
STAFF = staff(*Role)
ORGANISER, REFEREE, TREASURER = staff(Role.ORGANISER), staff(Role.REFEREE), staff(Role.TREASURER)


def is_member(user: User | AnonymousUser) -> bool:
    """A guest of an event, or a visitor at a practice table, has a login, but is a visitor here."""
    return user.is_authenticated and (user.is_staff or bool(user.player and user.player.is_member))


def check_permission(request: Request, permission: Permission) -> None:
    if not is_member(request.user):
        if not permission.allows_visitors or current_club().members_only:
            raise exceptions.NotAuthenticated
        return
    if isinstance(request.auth, Token) and request.auth.read_only and request.method not in SAFE_METHODS:
        raise Forbidden(_("This token is read-only. Make another to change anything."), "read_only_token")
    if permission.roles:
        assert request.user.is_authenticated
        require_role(request.user, *permission.roles)


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        # A proxy that asks for a password of its own passes "Basic" on with every request.
        if scheme.lower() in ("", "basic"):
            return None
        if scheme.lower() != "bearer" or not (token := use_token(secret.strip())):
            raise exceptions.AuthenticationFailed
        if token.user.is_staff and is_closed_to_staff(request):
            raise Forbidden(_("Staff's tokens work only on the club's own network."), "closed_outside")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SessionAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Any) -> None:
        try:
            # Given DRF's request, the check would parse the body. DRF's docs name `_request` for this.
            super().enforce_csrf(request._request)  # noqa: SLF001
        except exceptions.PermissionDenied:
            message = _("Send the csrftoken cookie's value in the X-CSRFToken header, or use a token.")
            raise Forbidden(message, "csrf_failed") from None


class Throttle(SimpleRateThrottle):
    """Counts each login's requests apart, since a whole room may share one address. Visitors go by address.

    Reads and writes are counted apart: a program that polls too fast can still make its move.
    """

    cache = LocMemCache("api-throttle", {"OPTIONS": {"MAX_ENTRIES": 10_000}})

    def timer(self) -> float:
        """Setting the computer's clock must not lengthen a wait."""
        return time.monotonic()

    def get_rate(self) -> str:
        return f"{REQUESTS_A_MINUTE}/minute"

    def get_cache_key(self, request: Request, view: object) -> str:
        caller = request.user.pk if is_member(request.user) else f"at:{request.META.get('REMOTE_ADDR')}"
        return f"{caller}:{request.method in SAFE_METHODS}"
