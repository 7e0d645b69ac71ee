from django.db import models

from league.ledger.models import Posting
from tournaments.events.models.entry import Entry
from tournaments.events.models.round import Round
from tournaments.events.models.tournament import Tournament


class Adjustment(models.Model):
    """A change to scores, which counts at once, and to stacks, which waits for the tables to be idle."""

    class Kind(models.TextChoices):
        CORRECTION = "correction"
        """Corrects the result of play, such as a void hand or a miscounted table."""
        MOVE = "move"
        PENALTY = "penalty"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CORRECTION)
    """An undoing has the kind of what it undoes."""
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="adjustments")
    round = models.ForeignKey(Round, models.PROTECT, null=True, related_name="adjustments")
    """With none, it changes the totals only."""
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")
    waiting = models.BooleanField()
    posting = models.OneToOneField(Posting, models.PROTECT, null=True, related_name="adjustment")

    def __str__(self) -> str:
        return f"{self.tournament} · {self.pk}"


class AdjustmentLine(models.Model):
    adjustment = models.ForeignKey(Adjustment, models.PROTECT, related_name="lines")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="adjustment_lines")
    amount = models.BigIntegerField()
    moved = models.BigIntegerField(default=0)
    """How much of it reached the stack."""

    def __str__(self) -> str:
        return f"{self.entry}: {self.amount:+}"
