"""Making, finding and revoking API tokens."""

import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.models import User
from league.players.restored_secrets import digest_of
from league.players.roles import Actor, Role, require_role
from league.refusals import Forbidden, Refused
from league.spelling import tidy
from tournaments.api.models import Token, login_hash_of, may_hold_tokens

PREFIX = "trikon_"
MAX_TOKENS = 20
MAX_NAME_LENGTH = 60


@transaction.atomic
def make_token(user: User, name: str, *, read_only: bool = False, by: Actor) -> tuple[Token, str]:
    """Return the token and its secret, which is not stored."""
    if by is not None and by.pk != user.pk:
        raise Forbidden(_("Everyone makes their own tokens."))
    # Lock only. The token must hash the password that the caller signed in with, even if it has just changed.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if not may_hold_tokens(user):
        raise Forbidden(_("Only staff and active members can have a token."))
    if not 0 < len(name := tidy(name)) <= MAX_NAME_LENGTH:
        raise Refused(_("Give the token a name of up to %(most)s characters.") % {"most": MAX_NAME_LENGTH})
    working = [token.pk for token in working_tokens(user.api_tokens.all())]
    if len(working) >= MAX_TOKENS:
        raise Refused(_("That is too many tokens. Revoke one that is no longer used."), "too_many_tokens")
    ended = user.api_tokens.exclude(pk__in=working).order_by("-pk").values_list("pk", flat=True)
    Token.objects.filter(pk__in=list(ended[MAX_TOKENS:])).delete()
    secret = PREFIX + secrets.token_hex(24)
    token = user.api_tokens.create(
        name=name,
        digest=digest_of(secret),
        ending=secret[-4:],
        login_hash=login_hash_of(user),
        read_only=read_only,
    )
    if by is None or by.is_staff:
        record(by, gettext_noop("Made an API token"), user, token=token.pk)
    return token, secret


@transaction.atomic
def revoke_token(token: Token, *, by: Actor) -> None:
    if by is None or by.pk != token.user_id:
        require_role(by, Role.ORGANISER)
    revoked = Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())
    if revoked and (by is None or by.is_staff):
        record(by, gettext_noop("Revoked an API token"), token.user, token=token.pk)


def working_tokens(tokens: QuerySet[Token]) -> list[Token]:
    unrevoked = tokens.filter(revoked_at=None).select_related("user__player")
    return [token for token in unrevoked.order_by("-pk") if token.works]


def use_token(secret: str) -> Token | None:
    token = Token.objects.select_related("user__player").filter(digest=digest_of(secret)).first()
    if token is None or not token.works:
        return None
    # By the day, so that reading does not queue for the database's write lock.
    if token.used_on != (today := timezone.localdate()):
        Token.objects.filter(pk=token.pk).update(used_on=today)
    return token
