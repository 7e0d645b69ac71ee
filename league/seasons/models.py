from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.players.models import Player
from league.seasons.schemes import DEFAULT_SCHEME, SCHEMES, scheme_choices

MOST_NIGHTS = 1000


class Season(models.Model):
    name = models.CharField(_("name"), max_length=100)
    starts_on = models.DateField(_("first day"), default=timezone.localdate)
    scheme = models.CharField(_("points"), max_length=20, choices=scheme_choices, default=DEFAULT_SCHEME)
    best_results = models.PositiveSmallIntegerField(
        _("best results that count"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_NIGHTS)],
        help_text=_("Leave empty to count every result."),
    )
    least_played = models.PositiveSmallIntegerField(
        _("tournaments needed for a place"),
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_NIGHTS)],
        help_text=_("Whoever has played fewer is listed without a place."),
    )
    closed_at = models.DateTimeField(_("closed"), null=True, editable=False)

    class Meta:
        verbose_name = _("season")
        verbose_name_plural = _("seasons")
        ordering = ["-starts_on", "-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_closed(self) -> bool:
        return self.closed_at is not None

    @property
    def explanation(self) -> str:
        return str(SCHEMES[self.scheme].explanation)


class Night(models.Model):
    """One finished tournament, as far as points and ratings need to know it."""

    source = models.CharField(max_length=60, unique=True)
    """Who reported it, such as `tournament:7`. That lives above this app, so it is no foreign key."""
    season = models.ForeignKey(Season, models.PROTECT, null=True, related_name="nights")
    name = models.CharField(_("name"), max_length=200)
    game = models.CharField(max_length=20)
    held_at = models.DateTimeField()
    weight = models.DecimalField(max_digits=8, decimal_places=3, default=1)
    buy_in = models.PositiveBigIntegerField(default=0)
    field_size = models.PositiveIntegerField()

    class Meta:
        ordering = ["held_at", "id"]

    def __str__(self) -> str:
        return self.name


class Result(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="results")
    player = models.ForeignKey(Player, models.PROTECT, related_name="results")
    place = models.PositiveIntegerField()
    shared_by = models.PositiveIntegerField(default=1)
    """How many players hold this place."""
    chips_won = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="one_result_a_night")]

    def __str__(self) -> str:
        return f"{self.night}: {self.place}. {self.player}"


class MatchRank(models.Model):
    """A player's rank in one of a night's matches, which ratings are worked out from, in order."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="match_ranks")
    match = models.PositiveIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="match_ranks")
    rank = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.night}, {self.match}: {self.rank}. {self.player}"


class ClosingLine(models.Model):
    """A line of a closed season's table, kept as it stood whatever later happens to the results."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="closing_lines")
    player = models.ForeignKey(Player, models.PROTECT, related_name="closing_lines")
    place = models.PositiveIntegerField(null=True)
    points = models.TextField()
    """An exact fraction, such as `25/2`."""
    scores = models.JSONField()
    """Each as `[night id, place, points, counts]`."""

    def __str__(self) -> str:
        return f"{self.season}: {self.place}. {self.player}"
