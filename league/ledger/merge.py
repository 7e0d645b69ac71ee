"""Merging the balances of two records of one member. No past transfer is changed."""

from django.db import transaction
from django.utils.translation import gettext_noop

from league.ledger.accounts import member_accounts, member_key
from league.ledger.models import Account, Reason
from league.ledger.posting import lock_accounts, post, signed_leg
from league.players.club import in_club_language
from league.players.roles import Actor


@transaction.atomic
def merge_balances(keep_id: int, drop_id: int, *, by: Actor) -> int:
    """Move one player's chips or debt to the other, close the emptied account, and say how much moved."""
    accounts = member_accounts([keep_id, drop_id])
    kept, dropped = accounts[keep_id], accounts[drop_id]
    balance = lock_accounts([kept, dropped])[dropped].balance
    if balance:
        label = in_club_language(gettext_noop("Two records merged"))
        post(
            f"merge:{drop_id}", label, [signed_leg(dropped, kept, balance, Reason.MOVE)], by=by, may_owe=True
        )
    Account.objects.filter(pk=dropped).update(kind=Account.Kind.MERGED, player=keep_id)
    return balance


def merged_into(player_id: int) -> int | None:
    """The id of the member into whom a record was merged, which its closed account keeps."""
    closed = Account.objects.filter(key=member_key(player_id), kind=Account.Kind.MERGED)
    return closed.values_list("player_id", flat=True).first()
