from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.players.models import Player, User

CLUB_CHIPS = "club"


class Account(models.Model):
    class Kind(models.TextChoices):
        ISSUER = "issuer", _("Chips issued")
        MEMBER = "member", _("Member's balance")
        MERGED = "merged", _("Earlier record")
        """A member's balance from before a merge. It stays empty."""
        HOUSE = "house", _("Club's own chips")
        POOL = "pool", _("Prize pool")
        TABLE_POOL = "table_pool", _("Chips on the table")
        """The club chips that stand behind an open table's stacks."""
        STACK = "stack", _("Stack")
        POT = "pot", _("Pot")

    OF_A_MEMBER = (Kind.MEMBER, Kind.MERGED)
    """The kinds in which a member's past transfers may be found."""

    key = models.CharField(max_length=100, unique=True)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    chips = models.CharField(max_length=40, db_index=True)
    """Which chips it holds: `CLUB_CHIPS`, or the table chips of one tournament."""
    player = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="accounts", verbose_name=_("player")
    )
    label = models.CharField(max_length=200, blank=True)
    balance = models.BigIntegerField(_("balance"), default=0)
    allowed_debt = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name = _("account")
        verbose_name_plural = _("accounts")
        # A player also has an account for every stack that they ever played with.
        indexes = [models.Index(fields=["player", "kind"], name="accounts_of_a_player")]
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="issuer") | Q(balance__gte=-F("allowed_debt")), name="within_allowed_debt"
            )
        ]

    def __str__(self) -> str:
        parts = [self.get_kind_display(), self.player, self.label]
        return " · ".join(str(part) for part in parts if part)


class Posting(models.Model):
    """Transfers that happen together or not at all. Whatever caused it has a foreign key to it."""

    append_only = True

    key = models.CharField(max_length=120, unique=True)
    label = models.CharField(_("label"), max_length=500)
    at = models.DateTimeField(_("when"), default=timezone.now, db_index=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", verbose_name=_("who"))

    class Meta:
        verbose_name = _("posting")
        verbose_name_plural = _("postings")

    def __str__(self) -> str:
        return self.label


class Reason(models.TextChoices):
    OPENING = "opening", _("Opening balance")
    WELCOME = "welcome", _("Welcome chips")
    ISSUE = "issue", _("Issued")
    TAKE_BACK = "take_back", _("Taken back")
    MOVE = "move", _("Moved")
    REVERSAL = "reversal", _("Undoing a slip")
    BUY_IN = "buy_in", _("Buy-in")
    REBUY = "rebuy", _("Rebuy")
    ADD_ON = "add_on", _("Add-on")
    REFUND = "refund", _("Refund")
    FEE = "fee", _("Club's fee")
    ADDED = "added", _("Added by the club")
    PRIZE = "prize", _("Prize")
    BOUNTY = "bounty", _("Bounty")
    UNCLAIMED = "unclaimed", _("Pool with no winner")
    STACK = "stack", _("Starting chips")
    LOST = "lost", _("Lost in play")
    WON = "won", _("Won in play")
    RULING = "ruling", _("Ruling")
    TO_TABLE = "to_table", _("Taken to a table")
    FROM_TABLE = "from_table", _("Brought back from a table")


class Transfer(models.Model):
    append_only = True

    posting = models.ForeignKey(Posting, models.PROTECT, related_name="transfers")
    source = models.ForeignKey(Account, models.PROTECT, related_name="debits", verbose_name=_("from account"))
    target = models.ForeignKey(Account, models.PROTECT, related_name="credits", verbose_name=_("to account"))
    amount = models.BigIntegerField(_("amount"))
    reason = models.CharField(_("reason"), max_length=12, choices=Reason)

    class Meta:
        verbose_name = _("transfer")
        verbose_name_plural = _("transfers")
        constraints = [
            models.CheckConstraint(condition=Q(amount__gt=0), name="positive_amount"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="two_accounts"),
        ]

    def __str__(self) -> str:
        return f"{self.source} → {self.target}: {self.amount}"


class Reversal(models.Model):
    """Ties a treasurer's entry to the posting of opposite transfers that put it right."""

    append_only = True

    original = models.OneToOneField(Posting, models.PROTECT, related_name="reversed_by")
    posting = models.OneToOneField(Posting, models.PROTECT, related_name="reversal")

    def __str__(self) -> str:
        return str(self.posting)


class Check(models.Model):
    """One run of `verify`."""

    night = models.DateField(null=True, unique=True)
    """The date of a nightly check. Empty if the treasurer started it."""
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    hands = models.PositiveBigIntegerField(default=0)
    transfers = models.PositiveBigIntegerField(default=0)
    problem_count = models.PositiveBigIntegerField(default=0)
    problems = models.JSONField(default=list)
    """The first few problems, in the club's language."""

    def __str__(self) -> str:
        return str(self.night or self.pk)
