"""Leaving the club, and coming back. Results and chips stay."""

from contextlib import suppress

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import hooks
from league.audit.models import AuditEntry
from league.audit.trail import record
from league.players.club import lock_club
from league.players.members import change_player
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.sign_in import revoke_link
from league.refusals import Refused


def lock_member(player: Player) -> Player:
    """Take the club's lock, and read the member or guest again under it."""
    lock_club()
    if fresh := Player.objects.people().filter(pk=player.pk).first():
        return fresh
    raise Refused(_("That record no longer exists. Look for the member in the list of players."), "not_found")


@transaction.atomic
def retire(player: Player, *, by: Actor) -> None:
    """Sign the member out everywhere, and withdraw and refund their entries for coming tournaments."""
    require_role(by, Role.ORGANISER)
    player = lock_member(player)
    hooks.leave_tournaments(player, by)
    if not player.retired:
        Player.objects.filter(pk=player.pk).update(retired=True)
        record(by, gettext_noop("Retired a member"), player)
        revoke_link(player, by=by)


@transaction.atomic
def bring_back(player: Player, *, by: Actor) -> None:
    """They get a new sign-in link, since anyone may have their old card."""
    require_role(by, Role.ORGANISER)
    player = lock_member(player)
    if player.retired:
        revoke_link(change_player(player, retired=False, by=by), by=by)


def remove_link_login(player: Player) -> None:
    """Delete the login behind their sign-in link. If history refers to it, switch it off for good instead."""
    for login in player.logins.filter(is_staff=False):
        login.is_active, login.password = False, make_password(None)
        login.last_login = login.player = None
        login.save()
        if not AuditEntry.objects.filter(actor_id=login.pk).exists():
            with suppress(ProtectedError):
                login.delete()
