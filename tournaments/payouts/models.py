from django.db import models

from league.ledger.models import Posting
from tournaments.events.models import Entry, Tournament
from tournaments.payouts.season_models import SeasonPayment, SeasonPool, SeasonPrize  # noqa: F401


class Hold(models.Model):
    """Keeps one entry's prize in the pool until it is released."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="holds")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="holds")
    reason = models.CharField(max_length=500)
    released = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.reason


class Settlement(models.Model):
    """One posting to and from a finished tournament's pool. Its amounts are differences from those before."""

    append_only = True

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="settlements")
    posting = models.OneToOneField(Posting, models.PROTECT, related_name="settlement")
    fee = models.BigIntegerField(default=0)
    added = models.BigIntegerField(default=0)
    unclaimed = models.BigIntegerField(default=0)
    """Taken out of circulation because nobody has a place."""

    def __str__(self) -> str:
        return str(self.tournament)


class Payout(models.Model):
    """A prize, or a change to one. One of nothing marks a player who was paid with the rest and won none."""

    append_only = True

    settlement = models.ForeignKey(Settlement, models.PROTECT, related_name="payouts")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="payouts")
    amount = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.entry}: {self.amount}"
