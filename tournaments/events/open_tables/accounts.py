"""What each player has brought to an open table and taken from it, and whether that adds up."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from league.ledger.models import Account
from tournaments.events.models import AdjustmentLine, Entry, Payment, RoundEntry, Tournament


class Takings(NamedTuple):
    entry: Entry
    bought: int
    redeemed: int
    stack: int
    """As the hand in play began."""
    ruled: int
    position: int | None
    """Their chair, while they have one."""

    @property
    def result(self) -> int:
        return self.stack + self.redeemed + self.ruled - self.bought

    @property
    def is_seated(self) -> bool:
        return self.position is not None


def _sums(rows: QuerySet, group: str, field: str) -> Counter[int]:
    return Counter(dict(rows.values_list(group).annotate(total=Sum(field)).order_by()))


def takings(tournament: Tournament) -> list[Takings]:
    """Everyone who has sat there, in order of coming. The first opened the table."""
    payments = Payment.objects.filter(entry__tournament=tournament)
    bought = _sums(payments.filter(amount__gt=0), "entry", "amount")
    redeemed = _sums(payments.filter(amount__lt=0), "entry", "amount")
    ruled = _sums(AdjustmentLine.objects.filter(entry__tournament=tournament), "entry", "amount")
    rows = RoundEntry.objects.filter(round__tournament=tournament)
    chairs = rows.values_list("entry", "account__balance", "entry__participant__seat__position")
    held = {pk: rest for pk, *rest in chairs}
    return [
        Takings(
            entry,
            bought[entry.pk],
            -redeemed[entry.pk],
            held[entry.pk][0],
            ruled[entry.pk],
            held[entry.pk][1],
        )
        for entry in tournament.entries.filter(pk__in=held).select_related("player").order_by("pk")
    ]


def open_table_problems() -> Iterator[str]:
    """A pool holds what was not redeemed, which is the sum of the stacks. Only those seated have chips."""
    tables = Tournament.objects.filter(kind=Tournament.Kind.OPEN_TABLE)
    paid = _sums(Payment.objects.filter(entry__tournament__in=tables), "entry__tournament", "amount")
    accounts = Account.objects.filter(round_entry__round__tournament__in=tables).exclude(balance=0)
    stacks = _sums(accounts, "round_entry__round__tournament", "balance")
    unattended = Q(round_entry__entry__participant__seat=None) | Q(round_entry__table__closed=True)
    left = _sums(accounts.filter(unattended), "round_entry__round__tournament", "balance")
    for pk, name, held in tables.order_by("pk").values_list("pk", "name", "pool__balance").iterator():
        for due in {paid[pk], stacks[pk]} - {held or 0}:
            message = _("The pool of %(tournament)s holds %(held)s, and should hold %(due)s.")
            yield message % {"tournament": name, "held": held or 0, "due": due}
        if left[pk]:
            message = _("Chips were left at %(tournament)s by players who have gone: %(chips)s.")
            yield message % {"tournament": name, "chips": left[pk]}
