"""Club chips going into a tournament's pool, and back out as refunds."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Sum
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.ledger.accounts import club_balance, member_account, open_account
from league.ledger.models import CLUB_CHIPS, Account, Reason
from league.ledger.posting import lock_accounts, post, signed_leg
from league.players.roles import Actor
from league.refusals import Refused
from tournaments.events.models import Entry, Payment, Tournament
from tournaments.planning.prizes import default_shares, parse_shares


class Pool(NamedTuple):
    paid_in: int
    added: int
    fee: int

    @property
    def total(self) -> int:
        return self.paid_in + self.added - self.fee


def pool_of(tournament: Tournament) -> Pool:
    paid_in = Payment.objects.filter(entry__tournament=tournament).aggregate(sum=Sum("amount"))["sum"] or 0
    return pool_from(tournament, paid_in)


def pool_from(tournament: Tournament, paid_in: int) -> Pool:
    fee = paid_in // tournament.buy_in * tournament.fee if tournament.buy_in else 0
    return Pool(
        paid_in, 0 if tournament.status == Tournament.Status.CANCELLED else tournament.added_chips, fee
    )


def shares_of(tournament: Tournament, field_size: int) -> list[Decimal]:
    if tournament.shares:
        return parse_shares(tournament.shares)
    return [Decimal(share) for share in default_shares(field_size)]


def pool_account(tournament: Tournament) -> Account:
    """Opened on first use, under the tournament's lock."""
    if tournament.pool is None:
        key = f"pool:{tournament.pk}"
        tournament.pool = open_account(key, Account.Kind.POOL, CLUB_CHIPS, label=tournament.name)
        tournament.save(update_fields=["pool"])
    return tournament.pool


def lock_payers(tournament: Tournament, player_ids: Iterable[int]) -> None:
    """Before paying for several players, take all their accounts in the ledger's order."""
    if tournament.buy_in:
        lock_accounts([pool_account(tournament).pk, *(member_account(pk).pk for pk in player_ids)])


def pay_in(tournament: Tournament, entry: Entry, reason: Reason, by: Actor) -> None:
    if not tournament.buy_in:
        return
    lock_payers(tournament, [entry.player_id])
    if (balance := club_balance(entry.player_id)) < tournament.buy_in:
        message = _("The buy-in is %(buy_in)s, and %(player)s has %(balance)s. Ask the treasurer for chips.")
        values = {"buy_in": grouped(tournament.buy_in), "player": entry.player, "balance": grouped(balance)}
        raise Refused(message % values, "not_enough_chips")
    _pay(tournament, entry, tournament.buy_in, reason, by)


def refund(tournament: Tournament, entries: list[Entry], by: Actor) -> None:
    """Give back all that these entries have paid."""
    if not tournament.buy_in:
        return
    lock_payers(tournament, (entry.player_id for entry in entries))
    for entry in entries:
        if paid := entry.payments.aggregate(sum=Sum("amount"))["sum"]:
            _pay(tournament, entry, -paid, Reason.REFUND, by)


def _pay(tournament: Tournament, entry: Entry, amount: int, reason: Reason, by: Actor) -> None:
    leg = signed_leg(member_account(entry.player_id).pk, pool_account(tournament).pk, amount, reason)
    posting = post(f"entry:{entry.pk}:{entry.payments.count() + 1}", tournament.name, [leg], by=by)
    Payment.objects.create(entry=entry, reason=reason, amount=amount, posting=posting)
