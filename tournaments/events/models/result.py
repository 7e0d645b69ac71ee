from django.db import models
from django.db.models import Q
from django.utils.translation import pgettext_lazy

from league.ledger.models import Posting
from league.players.models import Player, User
from tournaments.events.models.round import Round, Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.tables.models import Table


class Scorer(models.Model):
    """A member who may enter any table's chips in one tournament."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="scorers")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="a_scorer_once")]

    def __str__(self) -> str:
        return str(self.player)


class TableMove(models.Model):
    """A player who took their chips from one table with real cards to another."""

    sitting = models.ForeignKey(Sitting, models.PROTECT, related_name="moves")
    source = models.ForeignKey(Table, models.PROTECT, related_name="+")
    target = models.ForeignKey(Table, models.PROTECT, related_name="+")
    chips = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"{self.sitting}: {self.source} → {self.target}"


class TableResult(models.Model):
    """The chips counted at a table that played with real cards. A correction is a new row."""

    class Status(models.TextChoices):
        PROPOSED = "proposed", pgettext_lazy("result", "Waiting for a second player")
        COUNTED = "counted", pgettext_lazy("result", "Counted")
        REPLACED = "replaced", pgettext_lazy("result", "Replaced")

    round = models.ForeignKey(Round, models.PROTECT, related_name="results")
    table = models.ForeignKey(Table, models.PROTECT, related_name="results")
    status = models.CharField(max_length=10, choices=Status)
    stacks = models.JSONField()
    """Pairs of an entry's id and its chips, by seat."""
    difference = models.BigIntegerField(default=0)
    """The chips counted, less those that the table was given."""
    reason = models.CharField(max_length=300, blank=True)
    """Why staff accepted the difference."""
    entered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    confirmed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    entered_at = models.DateTimeField()
    posting = models.OneToOneField(Posting, models.PROTECT, null=True, related_name="table_result")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["table"], condition=~Q(status="replaced"), name="one_result")
        ]

    def __str__(self) -> str:
        return str(self.table)

    @property
    def chips(self) -> dict[int, int]:
        """By entry id."""
        return dict(self.stacks)

    @property
    def counts(self) -> bool:
        return self.status == self.Status.COUNTED
