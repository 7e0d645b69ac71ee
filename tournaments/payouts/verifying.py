"""Checking each pool against what was paid into it."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from league.ledger.models import Account
from tournaments.events.models import Tournament
from tournaments.events.pool import pool_of


def pool_problems() -> Iterator[str]:
    for tournament in Tournament.objects.filter(buy_in__gt=0).order_by("pk").iterator():
        account = Account.objects.filter(key=f"pool:{tournament.pk}").first()
        held, due = account.balance if account else 0, pool_of(tournament).paid_in
        if held != due:
            message = _("The pool of %(tournament)s holds %(held)s, and should hold %(due)s.")
            yield message % {"tournament": tournament, "held": held, "due": due}
