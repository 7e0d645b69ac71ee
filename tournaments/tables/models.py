from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.ledger.models import Account, Posting
from league.live.clocks import Clocked
from league.players.models import Player


class Participant(models.Model):
    """A player's clock and device in one tournament. They go with the player from table to table."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="participants")
    reserve_ms = models.PositiveIntegerField()
    timeouts = models.PositiveSmallIntegerField(default=0)
    """How many turns in a row have timed out."""
    away = models.BooleanField(default=False)
    holder = models.CharField(max_length=24, default="")
    """The id of the device or token that holds the seat: only it is shown the player's hidden cards."""
    former_holder = models.CharField(max_length=24, default="")
    """The device that held the seat before the last takeover."""
    outside = models.BooleanField(default=False)
    """The holder reaches the site through the tunnel."""
    reaction = models.CharField(max_length=12, default="")
    """Their latest, as a key of `reactions.REACTIONS`."""
    reacted_ms = models.BigIntegerField(default=0)
    """When, in milliseconds since 1970. Every move reads it, and a number costs less to read than a date."""

    def __str__(self) -> str:
        return str(self.player)


class Notice(models.TextChoices):
    TAKEN_OVER = "taken_over", _("%(player)s: another device has taken this seat over.")
    OPENED_LATE = "opened_late", _("%(player)s: a device has opened this seat for the first time.")
    CARDS_SHOWN = "cards_shown", _("A referee has looked at the hidden cards of a disputed hand.")
    PLAY_REVIEWED = "play_reviewed", _("A referee has reviewed the hidden cards of finished hands.")


class Table(Clocked):
    TURN_CLOCKS = ("turn_ends_at", "deadline", "bot_at", "next_deal_at")
    CLOCKS = (*TURN_CLOCKS, "ends_at", "deserted_at")

    tournament = models.ForeignKey("events.Tournament", models.PROTECT, related_name="tables")
    """Its round's. It is kept here so that a move and the sweep need no join."""
    round = models.ForeignKey("events.Round", models.PROTECT, related_name="tables")
    game = models.CharField(max_length=20)
    number = models.PositiveIntegerField(_("table"))
    label = models.CharField(max_length=200)
    chairs = models.PositiveSmallIntegerField()
    real_cards = models.BooleanField(default=False)
    pot = models.OneToOneField(Account, models.PROTECT, related_name="+")
    turn_seconds = models.PositiveIntegerField()
    gap_seconds = models.FloatField()
    """The pause between two hands, for reading the result."""

    version = models.PositiveIntegerField(default=0)
    turn_version = models.PositiveIntegerField(default=0)
    """The version at which this turn began. A move that names an earlier one is stale."""
    hand = models.OneToOneField("Hand", models.PROTECT, null=True, related_name="+")
    """The hand in play."""
    record = models.JSONField(null=True)
    """The hand's record so far, with the decks. Only `visibility` may turn it into something to show."""
    shuffle = models.JSONField(default=dict)
    """The commitment to the next hand, with its secret. Only `commitments` reads it."""
    players = models.JSONField(default=list)
    """The ids of the players in that hand, by seat."""
    last_hand = models.OneToOneField("Hand", models.PROTECT, null=True, related_name="+")
    hands_dealt = models.PositiveIntegerField(default=0)
    hands_planned = models.PositiveIntegerField(null=True)
    ending = models.BooleanField(default=False)
    """The organiser has ended the round after the hand in play."""
    closed = models.BooleanField(default=False)
    notices = models.JSONField(default=list)
    """Messages to the whole table about who sees hidden cards: `[Notice, player id, hand number]`."""

    paused_alone = models.BooleanField(default=False)
    paused_with_all = models.BooleanField(default=False)
    waits_for_tunnel = models.BooleanField(default=False)
    """It is `paused_alone` by the site, which will resume it, and not by staff."""
    tunnel_lost_at = models.DateTimeField(null=True)
    """The latest loss of the tunnel that it was paused for."""
    turn_ends_at = models.DateTimeField(null=True)
    deadline = models.DateTimeField(null=True)
    """When the default move is made: the turn's end plus the player's reserve."""
    bot_at = models.DateTimeField(null=True)
    next_deal_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    """No hand begins after this."""
    deserted_at = models.DateTimeField(null=True)
    """Since when every seat has been away."""

    class Meta:
        verbose_name = _("table")
        verbose_name_plural = _("tables")
        # The sweep reads only open tables. With no index on a deadline, a move rewrites no index.
        indexes = [models.Index(fields=["tournament"], condition=Q(closed=False), name="open_tables")]

    def __str__(self) -> str:
        return self.label

    @property
    def topic(self) -> str:
        return f"table:{self.pk}"

    @property
    def tournament_topic(self) -> str:
        return f"tournament:{self.tournament_id}"

    @property
    def is_idle(self) -> bool:
        return self.hand_id is None

    def has_hands_left(self, now: datetime) -> bool:
        """Whether another hand may be dealt after the latest one."""
        in_time = self.ends_at is None or (self.paused_at or now) < self.ends_at
        return in_time and not self.ending and not self.dealt_all

    @property
    def dealt_all(self) -> bool:
        return self.hands_planned is not None and self.hands_dealt >= self.hands_planned

    @property
    def on_last_hand(self) -> bool:
        return not (self.closed or self.real_cards or self.has_hands_left(timezone.now()))


class Seat(models.Model):
    """Who sits where now. Between hands the seat's stack is its account's balance."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="seats")
    position = models.PositiveSmallIntegerField()
    participant = models.OneToOneField(Participant, models.PROTECT, related_name="seat")
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "position"], name="one_to_a_chair")]

    def __str__(self) -> str:
        return f"{self.table} · {self.position}"


class Hand(models.Model):
    table = models.ForeignKey(Table, models.PROTECT, related_name="hands")
    number = models.PositiveIntegerField(_("hand"))
    record = models.JSONField()
    """As in docs/rules/hand-record.md. Its moves are filled in when the hand ends."""
    shuffle = models.JSONField(null=True)
    """The secret and the values that gave its decks. Null if it was dealt with no commitment."""
    players = models.JSONField()
    """Ids by seat; null where nobody was dealt in."""
    dealer = models.ForeignKey(Player, models.PROTECT, related_name="+")
    dealer_reason = models.CharField(max_length=30)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    stacks = models.JSONField(null=True)
    """After the hand, by seat."""
    posting = models.OneToOneField(Posting, models.PROTECT, null=True, related_name="hand")
    voided_at = models.DateTimeField(null=True)
    """Set while a ruling makes it void. The ruling's own posting gives the chips back."""

    class Meta:
        verbose_name = _("hand")
        verbose_name_plural = _("hands")
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="hands_in_order")]
        indexes = [models.Index(fields=["id"], condition=Q(ended_at=None), name="unfinished_hands")]

    def __str__(self) -> str:
        return f"{self.table} · #{self.number}"


class HandSeat(models.Model):
    """One player's part in a hand."""

    hand = models.ForeignKey(Hand, models.PROTECT, related_name="seats")
    position = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="hand_seats", db_index=False)
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["player", "hand"], name="hands_of_a_player")]

    def __str__(self) -> str:
        return f"{self.hand} · {self.position}"


class Move(models.Model):
    append_only = True

    class How(models.TextChoices):
        CHOSEN = "chosen", _("Chosen")
        TIMEOUT = "timeout", _("Time ran out")
        AWAY = "away", _("Made while away")

    hand = models.ForeignKey(Hand, models.PROTECT, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField()
    participant = models.ForeignKey(Participant, models.PROTECT, related_name="moves", db_index=False)
    name = models.CharField(max_length=12)
    amount = models.BigIntegerField(null=True)
    how = models.CharField(max_length=8, choices=How)
    key = models.CharField(max_length=64, null=True)  # noqa: DJ001 - nulls do not clash in the constraint
    version = models.PositiveIntegerField()
    """The table's version once this move was made."""
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["hand", "number"], name="moves_in_order"),
            models.UniqueConstraint(fields=["participant", "key"], name="one_move_for_a_key"),
        ]

    def __str__(self) -> str:
        return f"{self.seat} {self.name}" + ("" if self.amount is None else f" {self.amount}")
