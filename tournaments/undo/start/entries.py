"""Putting entries, and what they have paid, back as they were before the start."""

from copy import copy
from dataclasses import dataclass

from django.db.models import Sum

from league.ledger.models import Reason
from league.players.roles import Actor
from tournaments.events.models import Entry, Start, Tournament
from tournaments.events.pool import chips_for_buy_in, pay_in, refund

Status = Entry.Status
NOT_OF_PLAY = ("id", "tournament", "player", "entered_at", "team", "team_chosen")
"""Every other field of an entry goes back to its default."""


@dataclass
class EntryChange:
    entry: Entry
    after: Entry
    """Not yet saved."""
    paid: int
    balance: int
    price: int
    cannot_pay: bool = False
    """They had a place, and wait for one now, since they have spent the refund of their buy-in."""

    @property
    def chips(self) -> int:
        """What their club balance changes by."""
        return self.paid - (self.price if self.after.status == Status.ENTERED else 0)

    @property
    def can_pay(self) -> bool:
        return self.paid >= self.price or self.balance + self.paid >= self.price


def entry_changes(tournament: Tournament, start: Start, *, keep_changes: bool) -> list[EntryChange]:
    """One for each entry, in order of entry. With `keep_changes`, whoever came or left since stays so."""
    before, changes = start.entries_before, []
    for entry in tournament.entries.select_related("player").annotate(paid=Sum("payments__amount")):
        after = without_play(entry)
        after.status = Status.CANCELLED
        if entry.pk in before and not entry.player.retired:
            after.status, after.checked_in, after.entered_at = before[entry.pk]
        if keep_changes and has_left(entry):
            after.status, after.checked_in = Status.CANCELLED, False
        elif keep_changes:
            after.status = Status.WAITING if after.status == Status.CANCELLED else after.status
            after.checked_in = entry.checked_in
        paid = vars(entry)["paid"] or 0
        balance = chips_for_buy_in(tournament, entry) if paid < tournament.buy_in else 0
        changes.append(EntryChange(entry, after, paid, balance, tournament.buy_in))
    changes.sort(key=lambda change: (change.after.entered_at, change.entry.pk))
    _share_out_places(changes, tournament.max_entries or len(changes))
    return changes


def has_left(entry: Entry) -> bool:
    return entry.status in (Status.WITHDRAWN, Status.CANCELLED)


def without_play(entry: Entry) -> Entry:
    fresh = copy(entry)
    for field in Entry._meta.fields:
        if field.name not in NOT_OF_PLAY:
            setattr(fresh, field.attname, field.get_default())
    return fresh


def _share_out_places(changes: list[EntryChange], places: int) -> None:
    for change in changes:
        if change.after.status == Status.ENTERED and not change.can_pay:
            change.after.status, change.cannot_pay = Status.WAITING, True
    free = places - sum(change.after.status == Status.ENTERED for change in changes)
    waiting = [change for change in changes if change.after.status == Status.WAITING and change.can_pay]
    for change in waiting[: max(0, free)]:
        change.after.status = Status.ENTERED


def restore_entries(tournament: Tournament, changes: list[EntryChange], by: Actor) -> None:
    """The caller has locked the tournament and the accounts."""
    for change in changes:
        if change.chips:
            refund(tournament, [change.entry], by)
        change.after.save()
        if change.chips and change.after.status == Status.ENTERED:
            pay_in(tournament, change.after, Reason.BUY_IN, by)
