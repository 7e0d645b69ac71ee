"""A round, each entry's part in it, and the results of its real-cards tables."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from league.ledger.models import Account, Posting
from league.players.models import Player, User
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.tables.models import Table


class Round(models.Model):
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    is_semi_final = models.BooleanField(default=False)
    is_final = models.BooleanField(default=False)
    seating = models.JSONField(default=list)
    """Entry ids by table and seat: a plan until the round starts, and then how it began."""
    byes = models.JSONField(default=list)
    set_time = models.DateTimeField(null=True)
    """When it is to start. With none, it starts after the break."""
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    absence_is_lowest = models.BooleanField(default=False)
    """Scored by place under release 0.1.0, whose default absence score was the lowest of the round."""

    class Meta:
        verbose_name = _("round")
        verbose_name_plural = _("rounds")
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="rounds_in_order")]

    def __str__(self) -> str:
        if self.is_semi_final:
            return gettext("Semi-finals")
        return (
            gettext("Final table") if self.is_final else gettext("Round %(number)s") % {"number": self.number}
        )

    @property
    def heading(self) -> str:
        """Empty in a format that is all one round."""
        return str(self) if self.tournament.format_rules.uses("round_count") else ""

    @property
    def is_after_cut(self) -> bool:
        """Only the leaders play it, and its chips go into no total."""
        return self.is_semi_final or self.is_final

    @property
    def is_open(self) -> bool:
        return self.started_at is not None and self.ended_at is None


class RoundEntry(models.Model):
    """One entry's part in one round. A bye has no table and no account."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="round_entries")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="round_entries")
    table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="round_entries")
    """Where they sat last."""
    position = models.PositiveSmallIntegerField(default=0)
    account = models.OneToOneField(Account, models.PROTECT, null=True, related_name="round_entry")
    left = models.BooleanField(default=False)
    all_timed_out = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "entry"], name="an_entry_once_in_a_round")]

    def __str__(self) -> str:
        return f"{self.round} · {self.entry}"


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

    round_entry = models.ForeignKey(RoundEntry, models.PROTECT, related_name="moves")
    source = models.ForeignKey(Table, models.PROTECT, related_name="+")
    target = models.ForeignKey(Table, models.PROTECT, related_name="+")
    chips = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"{self.round_entry}: {self.source} → {self.target}"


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
