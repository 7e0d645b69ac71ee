"""Club chips going into a tournament's pool, and back out as refunds."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.ledger.accounts import club_balance, issuer, member_account, open_account
from league.ledger.models import CLUB_CHIPS, Account, Reason, Transfer
from league.ledger.posting import lock_accounts, post, signed_leg
from league.players.models import Player
from league.players.roles import Actor
from league.refusals import Refused
from tournaments.events.bounties import bounties_due
from tournaments.events.models import Entry, Payment, Tournament
from tournaments.planning.prizes import default_shares, parse_shares


class Pool(NamedTuple):
    paid_in: int
    added: int
    fee: int
    bounties: int = 0
    """Those that were won, and those on the players who are still in."""
    teams: int = 0
    """The part of `total` that goes to teams."""

    @property
    def total(self) -> int:
        """What is split by players' and teams' places."""
        return self.paid_in + self.added - self.fee - self.bounties

    @property
    def with_bounties(self) -> int:
        return self.total + self.bounties


def pool_of(tournament: Tournament) -> Pool:
    """What there is to win. An open table's pool only stands behind its stacks."""
    if tournament.is_open_table:
        return Pool(0, 0, 0)
    paid_in, add_ons = _paid(Payment.objects.filter(entry__tournament=tournament))
    bounties = sum(bounties_due(tournament).values())
    pool = pool_from(tournament, paid_in, add_ons)._replace(bounties=bounties)
    in_teams = tournament.entries.filter(status__in=Entry.IN_THE_FIELD, disqualified=False).exclude(team=None)
    return (
        pool._replace(teams=teams_part(tournament, pool))
        if tournament.team_share and in_teams.exists()
        else pool
    )


def teams_part(tournament: Tournament, pool: Pool) -> int:
    """What the teams get, provided that one of them has a place."""
    return pool.total * (tournament.team_share or 0) // 100


def _paid(payments: QuerySet[Payment]) -> tuple[int, int]:
    """The whole, and the part of it that bought add-ons."""
    sums = payments.aggregate(
        whole=Sum("amount", default=0), add_ons=Sum("amount", filter=Q(reason=Reason.ADD_ON), default=0)
    )
    return sums["whole"], sums["add_ons"]


def pool_from(tournament: Tournament, paid_in: int, add_ons: int) -> Pool:
    """With no bounties set aside. The club takes no fee from `add_ons`, which are part of `paid_in`."""
    fee = (paid_in - add_ons) // tournament.buy_in * tournament.fee if tournament.buy_in else 0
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
        kind = Account.Kind.TABLE_POOL if tournament.is_open_table else Account.Kind.POOL
        tournament.pool = open_account(key, kind, CLUB_CHIPS, label=tournament.name)
        tournament.save(update_fields=["pool"])
    return tournament.pool


def lock_payers(tournament: Tournament, player_ids: Iterable[int]) -> None:
    """Before paying for several players, take all their accounts in the ledger's order."""
    if tournament.buy_in or tournament.add_on_price:
        ids = list(player_ids)
        accounts = [pool_account(tournament).pk, *(member_account(pk).pk for pk in ids)]
        lock_accounts([*accounts, *issuer_for_guests(tournament, ids)])


def issuer_for_guests(tournament: Tournament, player_ids: list[int]) -> list[int]:
    """The issuer's account, to lock with the payers', if the club pays or has paid for one of them."""
    covered = Payment.objects.filter(entry__tournament=tournament, from_club__gt=0).values("entry__player")
    hosted = Player.objects.filter(Q(is_event_guest=True) | Q(pk__in=covered), pk__in=player_ids)
    return [issuer().pk] if hosted.exists() else []


def club_pays(tournament: Tournament, entry: Entry, amount: int, reason: Reason) -> int:
    """The club's part of a payment: it issues one buy-in for a guest, and takes it back at a refund."""
    if reason not in (Reason.BUY_IN, Reason.REFUND) or (amount > 0 and not entry.player.is_event_guest):
        return 0
    covered: int = entry.payments.aggregate(chips=Sum("from_club", default=0))["chips"]
    if amount > 0:
        return max(0, min(amount, tournament.buy_in - covered))
    # When the buy-in is lowered, the club goes on paying the new one.
    stays = tournament.buy_in if reason == Reason.BUY_IN else 0
    return max(amount, min(0, stays - covered))


def chips_for_buy_in(tournament: Tournament, entry: Entry) -> int:
    """What the player can put towards a buy-in."""
    return tournament.buy_in if entry.player.is_event_guest else club_balance(entry.player_id)


def chips_lacking(tournament: Tournament, balance: int) -> int:
    """What a member with this balance needs for the buy-in. A debtor may enter where there is none."""
    return max(0, tournament.buy_in - balance) if tournament.buy_in else 0


def pay_in(tournament: Tournament, entry: Entry, reason: Reason, by: Actor) -> None:
    if not tournament.buy_in:
        return
    lock_payers(tournament, [entry.player_id])
    if reason != Reason.BUY_IN or not entry.player.is_event_guest:
        require_buy_in(tournament, entry)
    pay(tournament, entry, tournament.buy_in, reason, by)


def require_buy_in(tournament: Tournament, entry: Entry) -> None:
    if chips_lacking(tournament, balance := club_balance(entry.player_id)):
        message = _("The buy-in is %(buy_in)s, and %(player)s has %(balance)s. Ask the treasurer for chips.")
        values = {"buy_in": grouped(tournament.buy_in), "player": entry.player, "balance": grouped(balance)}
        raise Refused(message % values, "not_enough_chips")


def pay_for_add_on(tournament: Tournament, entry: Entry, by: Actor) -> None:
    if not (price := tournament.add_on_price):
        return
    lock_payers(tournament, [entry.player_id])
    require_add_on_price(tournament, entry)
    pay(tournament, entry, price, Reason.ADD_ON, by)


def require_add_on_price(tournament: Tournament, entry: Entry) -> None:
    if (price := tournament.add_on_price) and (balance := club_balance(entry.player_id)) < price:
        message = _(
            "The add-on costs %(price)s, and %(player)s has %(balance)s. Ask the treasurer for chips."
        )
        values = {"price": grouped(price), "player": entry.player, "balance": grouped(balance)}
        raise Refused(message % values, "not_enough_chips")


def refund(tournament: Tournament, entries: list[Entry], by: Actor) -> None:
    """Give back all that these entries have paid."""
    if not (tournament.buy_in or tournament.add_on_price):
        return
    lock_payers(tournament, (entry.player_id for entry in entries))
    for entry in entries:
        paid, add_ons = _paid(entry.payments.all())
        pay_back(tournament, entry, add_ons, Reason.ADD_ON, by)
        pay_back(tournament, entry, paid - add_ons, Reason.REFUND, by)


def pay_back(tournament: Tournament, entry: Entry, amount: int, reason: Reason, by: Actor) -> None:
    """Refund what was paid for `reason`."""
    if amount:
        pay(tournament, entry, -amount, reason, by)


def pay(
    tournament: Tournament, entry: Entry, amount: int, reason: Reason, by: Actor, label: str = ""
) -> None:
    """The ledger calls a negative amount a refund, whatever it was once paid for."""
    member, pool = member_account(entry.player_id).pk, pool_account(tournament).pk
    legs = [signed_leg(member, pool, amount, reason if amount > 0 else Reason.REFUND)]
    if from_club := club_pays(tournament, entry, amount, reason):
        issued = signed_leg(issuer().pk, member, from_club, Reason.ADDED if amount > 0 else Reason.TAKE_BACK)
        legs.insert(0 if amount > 0 else 1, issued)
    posting = post(f"entry:{entry.pk}:{entry.payments.count() + 1}", label or tournament.name, legs, by=by)
    Payment.objects.create(entry=entry, reason=reason, amount=amount, from_club=from_club, posting=posting)


def purchase_key(stack_id: int) -> str:
    """For posting bought chips to a stack: a new key each time, even after a purchase was undone."""
    return f"bought:{stack_id}:{Transfer.objects.filter(target=stack_id).count()}"
