"""Checking every balance against its transfers."""

from collections.abc import Iterator

from django.db.models import F, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from league.ledger.models import Account, Transfer


def ledger_problems() -> Iterator[str]:
    accounts = Account.objects.select_related("player").order_by("pk")
    recomputed = accounts.annotate(due=_total("target") - _total("source"))
    for account in recomputed.exclude(balance=F("due")).iterator():
        message = _("Account %(id)s (%(account)s) holds %(balance)s, but its transfers add up to %(due)s.")
        yield message % {"id": account.pk, "account": account, "balance": account.balance, "due": account.due}
    for pot in accounts.filter(kind=Account.Kind.POT).exclude(balance=0).iterator():
        yield _("Account %(id)s is a pot, and is not empty.") % {"id": pot.pk}
    for pk in Transfer.objects.exclude(source__chips=F("target__chips")).values_list("pk", flat=True):
        yield _("Transfer %(id)s mixes two kinds of chips.") % {"id": pk}


def _total(side: str) -> Coalesce:
    transfers = Transfer.objects.filter(**{side: OuterRef("pk")}).values(side)
    return Coalesce(Subquery(transfers.annotate(total=Sum("amount")).values("total")), 0)
