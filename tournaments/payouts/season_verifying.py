"""Checking each season's prizes against its pool and against the ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from league.ledger.models import Account, Transfer
from tournaments.payouts.season_models import SeasonPayment
from tournaments.payouts.season_prizes import pool_key


def season_prize_problems() -> Iterator[str]:
    payments = SeasonPayment.objects.select_related("season").prefetch_related("prizes").order_by("pk")
    posted: defaultdict[int, list[int]] = defaultdict(list)
    transfers = Transfer.objects.filter(posting__in=payments.values("posting"))
    for posting, source, target, amount in transfers.values_list(
        "posting", "source__kind", "target__kind", "amount"
    ):
        if source in Account.OF_A_MEMBER or target in Account.OF_A_MEMBER:
            posted[posting].append(amount if target in Account.OF_A_MEMBER else -amount)
    paid: Counter[int] = Counter()
    for payment in payments:
        amounts = [prize.amount for prize in payment.prizes.all()]
        paid[payment.season_id] += sum(amounts)
        if sorted(amounts) != sorted(posted[payment.posting_id]):
            yield _("Posting %(id)s does not match the prizes recorded for it.") % {"id": payment.posting_id}
        if paid[payment.season_id] != payment.pool:
            message = _("The prizes of %(tournament)s add up to %(prizes)s, and its pool is %(pool)s.")
            yield message % {
                "tournament": payment.season,
                "prizes": paid[payment.season_id],
                "pool": payment.pool,
            }
    for account in Account.objects.filter(key__in=map(pool_key, paid)).exclude(balance=0):
        message = _("The pool of %(tournament)s holds %(held)s, and should hold %(due)s.")
        yield message % {"tournament": account.label, "held": account.balance, "due": 0}
