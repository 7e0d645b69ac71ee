"""Which tournament moved club chips."""

from collections.abc import Collection

from tournaments.events.models import Payment
from tournaments.payouts.models import Settlement


def tournaments_of(posting_ids: Collection[int]) -> dict[int, int]:
    """The tournament, by id, of each posting that is a buy-in, a refund or a payout."""
    payments = Payment.objects.filter(posting__in=posting_ids).values_list("posting", "entry__tournament")
    settlements = Settlement.objects.filter(posting__in=posting_ids).values_list("posting", "tournament")
    return dict(payments) | dict(settlements)
