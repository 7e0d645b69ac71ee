"""A player's personal link, and the login behind it."""

from django.contrib import auth
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.models import Player, User, new_link_token
from league.players.restored_secrets import digest_of
from league.players.roles import Actor, Role, require_role


def sign_in_path(player: Player) -> str:
    """A GET of this path only shows a button; a POST signs in."""
    return reverse("players:sign_in", args=[player.link_token])


def _linked(token: str) -> QuerySet[Player]:
    return Player.objects.people().filter(retired=False, link_token=token)


def _linked_before_restore(token: str) -> QuerySet[Player]:
    return Player.objects.people().filter(retired=False, restored_cards__digest=digest_of(token))


def link_owner(token: str) -> Player | None:
    return _linked(token).first() or _linked_before_restore(token).first()


def login_for(player: Player) -> User:
    """The player's own login, made on first use. It has no password and is never staff."""
    # No staff account can take this name, since a colon is not allowed in theirs.
    defaults = {"username": f"player:{player.pk}", "password": make_password(None)}
    return User.objects.get_or_create(player=player, is_staff=False, defaults=defaults)[0]


def sign_in(request: HttpRequest, player: Player) -> None:
    auth.login(request, login_for(player))


@transaction.atomic
def sign_in_by_link(request: HttpRequest, token: str) -> bool:
    """It locks the player's row, so that a link which is being revoked cannot start a session."""
    player = _linked(token).select_for_update(no_key=True).first()
    if player is None:
        restored = _linked_before_restore(token)
        # Asked again once the lock is held, since a revocation may have been waiting to commit.
        player = restored.select_for_update(no_key=True, of=["self"]).first() and restored.first()
    if player:
        sign_in(request, player)
    return player is not None


@transaction.atomic
def revoke_link(player: Player, *, by: Actor) -> None:
    """Give the player a new link. The old one stops working, and every phone that used it is signed out."""
    require_role(by, Role.ORGANISER)
    player.link_token = new_link_token()
    player.save(update_fields=["link_token"])
    player.restored_cards.all().delete()
    # A session is tied to its login's password, and each unusable password is a new random one.
    player.logins.filter(is_staff=False).update(password=make_password(None))
    player.desk_codes.filter(used_at=None).delete()
    # Whoever had the old link may have linked their own Telegram, where the bot would give them the new one.
    if contact := getattr(Player.objects.get(pk=player.pk), "contact", None):
        contact.telegram_id = None
        contact.save(update_fields=["telegram_id"])
    record(by, gettext_noop("Revoked a sign-in link"), player)
