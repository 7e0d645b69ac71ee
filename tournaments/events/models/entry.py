from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.ledger.models import Posting, Reason
from league.players.models import Player, Team
from tournaments.events.models.tournament import Tournament
from tournaments.tables.models import Participant, Table


class EntryQuerySet(models.QuerySet["Entry"]):
    def active(self) -> "EntryQuerySet":
        """The entries that hold a place in the field and have not left it."""
        return self.filter(status=Entry.Status.ENTERED, disqualified=False)

    def current(self) -> "EntryQuerySet":
        return self.filter(status__in=Entry.CURRENT)

    def in_order(self) -> "EntryQuerySet":
        return self.order_by("entered_at", "pk")


class Entry(models.Model):
    class Status(models.TextChoices):
        ENTERED = "entered", pgettext_lazy("entry", "Entered")
        WAITING = "waiting", pgettext_lazy("entry", "On the waiting list")
        CANCELLED = "cancelled", pgettext_lazy("entry", "Cancelled")
        NO_SHOW = "no_show", pgettext_lazy("entry", "Did not check in")
        WITHDRAWN = "withdrawn", pgettext_lazy("entry", "Withdrew")
        OUT = "out", pgettext_lazy("entry", "Out")

    CURRENT = (Status.ENTERED, Status.WAITING)
    """Entered or waiting, and not yet gone."""
    IN_THE_FIELD = (Status.ENTERED, Status.WITHDRAWN, Status.OUT)

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="entries", verbose_name=_("tournament")
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries", verbose_name=_("player"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.ENTERED)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="entries", verbose_name=_("team"))
    """Whom they play for on this night. It follows the player's own team until play starts."""
    team_chosen = models.BooleanField(default=False)
    """Whether `team` was set for this night alone, and so follows nothing."""
    entered_at = models.DateTimeField()
    checked_in = models.BooleanField(_("checked in"), default=False)
    disqualified = models.BooleanField(default=False)
    disqualified_order = models.BigIntegerField(null=True)
    """The id of the latest ruling that disqualified or reinstated them, so later is higher."""
    outside_field = models.BooleanField(default=False)
    """Disqualified under release 0.1.0, which worked out places, prizes and points as if they never came."""
    participant = models.OneToOneField(Participant, models.PROTECT, null=True, related_name="entry")
    """Made when the player first sits at a table or has a bye. Whoever has none has no place."""
    move_to = models.ForeignKey(Table, models.PROTECT, null=True, related_name="+")
    """Where the organiser has asked to move them, after the hand in play."""
    rebuys = models.PositiveSmallIntegerField(default=0)
    out_order = models.BigIntegerField(null=True)
    """For a player who is out, the id of the posting that took their last chips: later is higher."""
    out_stack = models.BigIntegerField(default=0)
    """The stack with which they began the hand that put them out."""

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name = _("entry")
        verbose_name_plural = _("entries")
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_each")]

    def __str__(self) -> str:
        return str(self.player)

    @property
    def full_label(self) -> str:
        return f"{self.player.full_label} · {self.tournament}"

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ENTERED and not self.disqualified


class Payment(models.Model):
    """Club chips that an entry paid into the pool; negative for a refund."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="payments")
    reason = models.CharField(max_length=12, choices=Reason)
    amount = models.BigIntegerField()
    from_club = models.BigIntegerField(default=0)
    """The part of it that the club issued for a guest, or took back at the refund."""
    posting = models.OneToOneField(Posting, models.PROTECT, related_name="payment")

    def __str__(self) -> str:
        return f"{self.entry}: {self.amount}"


class KeepApart(models.Model):
    """Two players whom the seating keeps at different tables where it can."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="kept_apart")
    first = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entry, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="a_pair_once")]

    def __str__(self) -> str:
        return f"{self.first} · {self.second}"
