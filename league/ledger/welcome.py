"""Welcome chips, so that someone who has just joined can pay a buy-in."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.accounts import issuer, member_accounts
from league.ledger.models import Reason, Transfer
from league.ledger.posting import Leg, lock_accounts, post
from league.players.club import current_club
from league.players.members import add_player
from league.players.models import Player
from league.players.roles import Actor, Role, require_role


@transaction.atomic
def admit_member(name: str, *, nickname: str = "", email: str = "", phone: str = "", by: Actor) -> Player:
    player = add_player(name, nickname=nickname, email=email, phone=phone, by=by)
    give_welcome_chips([player.pk], by=by)
    return player


@transaction.atomic
def give_welcome_chips(player_ids: Iterable[int], *, by: Actor) -> None:
    """To each of these members who has never had them."""
    require_role(by, Role.ORGANISER, Role.TREASURER)
    club = current_club()
    if not club.welcome_chips or not (accounts := set(member_accounts(player_ids).values())):
        return
    source = issuer()
    lock_accounts([source.pk, *accounts])
    had = Transfer.objects.filter(target__in=accounts, reason=Reason.WELCOME).values_list("target", flat=True)
    if not (due := sorted(accounts - set(had))):
        return
    with translation.override(club.language):
        label = _("Welcome chips")
    legs = [Leg(source.pk, pk, club.welcome_chips, Reason.WELCOME) for pk in due]
    posting = post(f"welcome:{due[0]}", label, legs, by=by)
    record(
        by, gettext_noop("Gave welcome chips"), posting, players=len(due), chips=club.welcome_chips * len(due)
    )
