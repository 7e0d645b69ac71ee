from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.ledger.models import Account
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.tables.models import Table


class Round(models.Model):
    """A knockout is one round."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    is_final = models.BooleanField(default=False)
    seating = models.JSONField(default=list)
    """Entry ids by table and seat: a plan until the round starts, and then how it began."""
    byes = models.JSONField(default=list)
    tables = models.ManyToManyField(Table, related_name="rounds")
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
        return (
            gettext("Final table") if self.is_final else gettext("Round %(number)s") % {"number": self.number}
        )

    @property
    def is_open(self) -> bool:
        return self.started_at is not None and self.ended_at is None


class Sitting(models.Model):
    """One entry's part in one round. A bye has no table and no account."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="sittings")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="sittings")
    table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="sittings")
    """Where they sat last."""
    position = models.PositiveSmallIntegerField(default=0)
    account = models.OneToOneField(Account, models.PROTECT, null=True, related_name="sitting")
    left = models.BooleanField(default=False)
    all_timed_out = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "entry"], name="one_sitting_in_a_round")]

    def __str__(self) -> str:
        return f"{self.round} · {self.entry}"
