from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from league.ledger.models import Posting
from league.players.models import Player
from league.seasons.models import Season
from tournaments.events.models import Entry, Tournament
from tournaments.events.models.tournament import MAX_CHIPS


class SeasonPool(models.Model):
    """How a season's own prizes are raised and split."""

    season = models.OneToOneField(Season, models.PROTECT, related_name="pool")
    fee_share = models.DecimalField(
        _("share of the fees, %"),
        max_digits=5,
        decimal_places=2,
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text=_("Of the club's fees from this season's tournaments, those already played included."),
    )
    added_chips = models.PositiveIntegerField(
        _("fixed sum"),
        default=0,
        blank=True,
        validators=[MaxValueValidator(MAX_CHIPS)],
        help_text=_("Added by the club: these chips are newly issued when the treasurer pays the prizes."),
    )
    shares = models.CharField(
        _("prize shares"),
        max_length=300,
        blank=True,
        help_text=_(
            "Percentages by place, such as 50/30/20. Leave it empty to follow the size of the field."
        ),
    )
    team_share = models.PositiveSmallIntegerField(
        _("teams' share of the pool, %"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(100)],
        help_text=_(
            "Each team's prize is shared by the players who counted. Leave it empty for no team prizes."
        ),
    )
    team_shares = models.CharField(
        _("team prize shares"),
        max_length=300,
        blank=True,
        default="",
        help_text=_(
            "Percentages by a team's place, such as 70/30. Leave it empty to follow the number of teams."
        ),
    )

    def __str__(self) -> str:
        return str(self.season)


class SeasonFinal(models.Model):
    """A tournament into which a season's leaders were entered. It need not count in that season."""

    season = models.ForeignKey(Season, models.PROTECT, related_name="finals")
    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="season_final")

    def __str__(self) -> str:
        return f"{self.season}: {self.tournament}"


class SeasonPayment(models.Model):
    """One payment of a season's prizes. The chips pass through its pool's account and leave it empty."""

    append_only = True

    season = models.ForeignKey(Season, models.PROTECT, related_name="payments")
    posting = models.OneToOneField(Posting, models.PROTECT, related_name="season_payment")
    pool = models.BigIntegerField()
    """The whole pool at the time. The prizes of this payment and the earlier ones add up to it."""

    def __str__(self) -> str:
        return str(self.season)


class SeasonPrize(models.Model):
    """A prize, or a change to one."""

    payment = models.ForeignKey(SeasonPayment, models.PROTECT, related_name="prizes")
    player = models.ForeignKey(Player, models.PROTECT, related_name="season_prizes")
    amount = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.player}: {self.amount}"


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
    """A prize, or a change to one. An amount of 0 marks an entry that won nothing as settled."""

    append_only = True

    settlement = models.ForeignKey(Settlement, models.PROTECT, related_name="payouts")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="payouts")
    amount = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.entry}: {self.amount}"
