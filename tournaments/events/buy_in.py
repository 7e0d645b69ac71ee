"""Changing the buy-in or the fee after players have entered."""

from typing import NamedTuple

from django.db.models import Q, Sum
from django.utils import translation
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.ledger.accounts import club_balance, member_accounts
from league.ledger.models import Reason
from league.ledger.posting import lock_accounts
from league.live.changes import changed
from league.players.club import current_club
from league.players.roles import Actor
from league.previews import fingerprint_of
from league.refusals import Refused
from tournaments.events.models import Entry, Payment, Tournament
from tournaments.events.pool import club_pays, issuer_for_guests, pay, pool_account


class BuyInDifference(NamedTuple):
    entry: Entry
    owed: int
    """For their buy-in and each rebuy. Negative if it comes back to them."""
    balance: int
    from_club: int = 0
    """The part of `owed` that is the club's, for a guest."""

    @property
    def chips(self) -> int:
        """What their club balance changes by."""
        return self.from_club - self.owed

    @property
    def short(self) -> int:
        return max(0, -self.chips - self.balance) if self.chips < 0 else 0


class BuyInChange(NamedTuple):
    before: Tournament
    after: Tournament
    buy_ins: int
    """How many have been taken, rebuys included."""
    differences: list[BuyInDifference]
    add_ons: int
    """The club chips that were paid for them."""

    @property
    def cannot_pay(self) -> list[BuyInDifference]:
        return [one for one in self.differences if one.short]

    @property
    def fees(self) -> tuple[int, int]:
        """The club's part in all, before and after."""
        return self.buy_ins * self.before.fee, self.buy_ins * self.after.fee

    @property
    def prizes(self) -> tuple[int, int]:
        """All that the players can win, bounties included, before and after."""
        before, after = (
            self.buy_ins * (one.buy_in - one.fee) + self.add_ons + one.added_chips
            for one in (self.before, self.after)
        )
        return before, after

    @property
    def fingerprint(self) -> str:
        owed = [(one.entry.pk, one.owed) for one in self.differences]
        return fingerprint_of(self.after.buy_in, self.after.fee, self.buy_ins, owed)


class BuyInNotPreviewed(Refused):
    def __init__(self, change: BuyInChange) -> None:
        super().__init__(_("The preview has changed. Look it over and confirm again."), "stale_preview")
        self.change = change


def buy_in_change(before: Tournament, after: Tournament) -> BuyInChange:
    """What it takes for everyone in the field to have paid `after`'s buy-in. It writes nothing."""
    paid = Sum("payments__amount", filter=~Q(payments__reason=Reason.ADD_ON), default=0)
    field = before.entries.filter(status__in=Entry.IN_THE_FIELD).select_related("player").annotate(paid=paid)
    entries = list(field.order_by("player__name_key", "pk"))
    differences = [
        BuyInDifference(
            entry, owed, club_balance(entry.player_id), club_pays(after, entry, owed, Reason.BUY_IN)
        )
        for entry in entries
        if (owed := (1 + entry.rebuys) * after.buy_in - vars(entry)["paid"])
    ]
    add_ons = Payment.objects.filter(entry__tournament=before, reason=Reason.ADD_ON)
    for_add_ons = add_ons.aggregate(paid=Sum("amount", default=0))["paid"]
    return BuyInChange(before, after, sum(1 + entry.rebuys for entry in entries), differences, for_add_ons)


def post_differences(before: Tournament, after: Tournament, by: Actor, previewed: str | None) -> BuyInChange:
    """Under the tournament's lock. If anyone cannot pay, it names them all and posts nothing."""
    # The waiting list's accounts too, since it may move up in the same transaction.
    if players := list(before.entries.values_list("player_id", flat=True)):
        lock_accounts(
            [pool_account(after).pk, *member_accounts(players).values(), *issuer_for_guests(after, players)]
        )
    change = buy_in_change(before, after)
    if previewed is not None and change.buy_ins and (change.cannot_pay or previewed != change.fingerprint):
        raise BuyInNotPreviewed(change)
    if change.cannot_pay:
        raise Refused(who_cannot_pay(change), "not_enough_chips")
    # The label is stored for everyone to read, so it is in the club's language.
    with translation.override(current_club().language):
        amounts = {"old": grouped(before.buy_in), "new": grouped(after.buy_in)}
        label = _("%(name)s: the buy-in changed from %(old)s to %(new)s") % (amounts | {"name": after.name})
    for entry, owed, *_rest in change.differences:
        pay(after, entry, owed, Reason.BUY_IN, by, label=label)
        changed(f"player:{entry.player_id}")
    return change


def who_cannot_pay(change: BuyInChange) -> str:
    lacks = _("%(player)s lacks %(chips)s")
    names = [
        lacks % {"player": one.entry.player.full_label, "chips": grouped(one.short)}
        for one in change.cannot_pay
    ]
    if change.before.is_scheduled:
        message = _("Not everyone can pay: %(names)s. Ask the treasurer for chips, or withdraw them first.")
    else:
        message = _("Not everyone can pay: %(names)s. Ask the treasurer for chips.")
    return message % {"names": "; ".join(names)}
