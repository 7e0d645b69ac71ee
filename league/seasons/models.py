from datetime import date
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.catalogue import GAMES
from league.players.models import Player, Team
from league.seasons.schemes import DEFAULT_SCHEME, SCHEMES, check_place_points, scheme_choices

MAX_DIVISIONS = 12
MAX_NIGHTS = 1000
MAX_TEAM_BEST = 100
MAX_POINTS = 10**9
PROVISIONAL_MATCHES = 10
YEARS = range(1900, 2200)


def check_year(day: date) -> None:
    if day.year not in YEARS:
        years = {"first": YEARS[0], "last": YEARS[-1]}
        raise ValidationError(_("Give a year from %(first)s to %(last)s.") % years)


class Season(models.Model):
    name = models.CharField(_("name"), max_length=100)
    starts_on = models.DateField(_("first day"), default=timezone.localdate, validators=[check_year])
    scheme = models.CharField(_("points"), max_length=20, choices=scheme_choices, default=DEFAULT_SCHEME)
    place_points = models.CharField(
        _("points by place"),
        max_length=1000,
        blank=True,
        validators=[check_place_points],
        help_text=_("For the fixed table: first place first, such as 10/7/5/3/1."),
    )
    turning_up_points = models.DecimalField(
        _("points for turning up"),
        max_digits=8,
        decimal_places=2,
        default=0,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("For the fixed table: added for everyone who has a place."),
    )
    best_results = models.PositiveSmallIntegerField(
        _("best results that count"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_NIGHTS)],
        help_text=_("Leave empty to count every result."),
    )
    least_played = models.PositiveSmallIntegerField(
        _("tournaments needed for a place"),
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_NIGHTS)],
        help_text=_("Whoever has played fewer is listed without a place."),
    )
    team_best = models.PositiveSmallIntegerField(
        _("players who count for a team"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_TEAM_BEST)],
        help_text=_(
            "A team scores the sum of so many of its best players. Leave it empty for no team table."
        ),
    )
    closed_at = models.DateTimeField(_("closed"), null=True, editable=False)
    next_season = models.OneToOneField(
        "self", models.SET_NULL, null=True, editable=False, related_name="previous_season"
    )
    """The season that took over its divisions when it closed."""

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


class Division(models.Model):
    """Nights, lines and placements name it by its number, which means the same in the next season."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="divisions")
    number = models.PositiveSmallIntegerField()
    """From 1, the highest, with no gaps."""
    name = models.CharField(_("name"), max_length=40)
    going_up = models.PositiveSmallIntegerField(_("go up"), default=0, validators=[MaxValueValidator(500)])
    going_down = models.PositiveSmallIntegerField(
        _("go down"), default=0, validators=[MaxValueValidator(500)]
    )
    prize_share = models.PositiveSmallIntegerField(
        _("share of prizes, %"), null=True, blank=True, validators=[MaxValueValidator(100)]
    )
    """Of the season's pool. If no division has one, they share equally."""

    class Meta:
        verbose_name = _("division")
        ordering = ["season_id", "number"]
        constraints = [models.UniqueConstraint(fields=["season", "number"], name="one_division_a_number")]

    def __str__(self) -> str:
        return self.name


class Placement(models.Model):
    """A player's division in a season. Whoever has none is in the lowest."""

    class Reason(models.TextChoices):
        WON_TIE = "won_tie", _("Level on points, ahead on countback")
        LOST_TIE = "lost_tie", _("Level on points, behind on countback")
        LEVEL = "level", _("Level on points and countback, so the tie goes in their favour")
        RETIRED = "retired", _("Has left the club")
        BY_HAND = "by_hand", _("The organiser's decision")

    season = models.ForeignKey(Season, models.CASCADE, related_name="placements")
    player = models.ForeignKey(Player, models.PROTECT, related_name="placements")
    division = models.PositiveSmallIntegerField()
    next_division = models.PositiveSmallIntegerField(null=True)
    """Where the season's last closing sent them."""
    reason = models.CharField(max_length=10, choices=Reason, blank=True)
    """Why it did, where their place alone does not say."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "player"], name="one_division_a_season")]

    def __str__(self) -> str:
        return f"{self.season}: {self.player}"


class Night(models.Model):
    """One finished tournament, as far as points and ratings need to know it."""

    played_on_site = models.BooleanField(default=False)
    """If so, a tournament points to it. If not, its results were typed in or imported."""
    season = models.ForeignKey(Season, models.PROTECT, null=True, related_name="nights")
    division = models.PositiveSmallIntegerField(null=True)
    """The number of the division that it belongs to. If its season has no such one, it feeds them all."""
    name = models.CharField(_("name"), max_length=200)
    game = models.CharField(max_length=20)
    held_at = models.DateTimeField()
    weight = models.DecimalField(max_digits=8, decimal_places=3, default=1)
    buy_in = models.PositiveBigIntegerField(default=0)
    field_size = models.PositiveIntegerField()
    is_rehearsal = models.BooleanField(default=False)
    """Bots played it in the members' names, so it is no part of anyone's record."""
    is_final = models.BooleanField(default=False)
    """A season's final, which only its leaders may play."""
    awaits_awards = models.BooleanField(default=False)
    """It was stored before there were awards, and a task has yet to count it for them."""

    class Meta:
        verbose_name = _("past night")
        verbose_name_plural = _("past nights")
        ordering = ["held_at", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def game_label(self) -> str:
        return str(_(GAMES[self.game].label))


PLAYED_AS_A_MEMBER = models.Q(player__is_event_guest=False) & (
    models.Q(player__guest_until=None) | models.Q(night__held_at__gt=models.F("player__guest_until"))
)
"""The results and forfeits that count in a season. A guest's do not, though they take their places."""


class Result(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="results")
    player = models.ForeignKey(Player, models.PROTECT, related_name="results")
    place = models.PositiveIntegerField()
    shared_by = models.PositiveIntegerField(default=1)
    """How many players hold this place."""
    chips_won = models.BigIntegerField(default=0)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="results")
    """Whom they played for that day."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="one_result_a_night")]

    def __str__(self) -> str:
        return f"{self.night}: {self.place}. {self.player}"


class Forfeit(models.Model):
    """What a night cost a player who was disqualified from it. It counts in a season scored by chips."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="forfeits")
    player = models.ForeignKey(Player, models.PROTECT, related_name="forfeits")
    chips_won = models.BigIntegerField()
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="forfeits")

    def __str__(self) -> str:
        return f"{self.night}: {self.player}"


class MatchRank(models.Model):
    """A player's rank in one of a night's matches, which ratings are worked out from, in order."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="match_ranks")
    match = models.PositiveIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="match_ranks")
    rank = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["night", "match", "player", "rank"], name="ranks_of_a_match")]

    def __str__(self) -> str:
        return f"{self.night}, {self.match}: {self.rank}. {self.player}"


class Figures(models.Model):
    """A player's statistics from the hands of one night."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="figures")
    player = models.ForeignKey(Player, models.PROTECT, related_name="figures")
    counts = models.JSONField()
    """By the keys of the game's `counter_labels`."""

    def __str__(self) -> str:
        return f"{self.night}: {self.player}"


class AwardKind(models.TextChoices):
    TRIKONS = "trikons", _("Most trikons")
    BANK = "bank", _("Longest bank")
    COMEBACK = "comeback", _("Best comeback")
    ATTENDANCE = "attendance", _("Never missed a night")


class Feat(models.Model):
    """A player's longest bank or comeback in one night, from which the season's awards are picked."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="feats")
    player = models.ForeignKey(Player, models.PROTECT, related_name="feats")
    kind = models.CharField(max_length=20, choices=AwardKind)
    value = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.night}: {self.player} {self.kind} {self.value}"


class Award(models.Model):
    """One holder of a season's award. It is written again after each change, until the season closes."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="awards")
    player = models.ForeignKey(Player, models.PROTECT, related_name="awards")
    kind = models.CharField(max_length=20, choices=AwardKind)
    value = models.PositiveIntegerField()
    night_id = models.BigIntegerField(null=True)
    """Where a feat was done. With a foreign key, each new holder would look like a correction of two old
    nights, and have the whole published copy checked."""

    def __str__(self) -> str:
        return f"{self.season}: {self.player} {self.kind}"


class OpeningPoints(models.Model):
    """What a player had in a season before the site. They always count, beside the best results."""

    season = models.ForeignKey(
        Season, models.PROTECT, related_name="opening_points", verbose_name=_("season")
    )
    player = models.ForeignKey(
        Player, models.PROTECT, related_name="opening_points", verbose_name=_("player")
    )
    points = models.DecimalField(_("points"), max_digits=14, decimal_places=4)
    played = models.PositiveSmallIntegerField(
        _("tournaments played"),
        default=0,
        validators=[MaxValueValidator(MAX_NIGHTS)],
        help_text=_("They count towards the number needed for a place."),
    )

    class Meta:
        verbose_name = _("points carried over")
        verbose_name_plural = _("points carried over")

    def __str__(self) -> str:
        return f"{self.season}: {self.player}"


class TableLine(models.Model):
    """A line of a season's table. It is written again after each change, until the season closes."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="lines")
    player = models.ForeignKey(Player, models.PROTECT, related_name="table_lines")
    division = models.PositiveSmallIntegerField(null=True)
    """Its number, in a season that has divisions. `place` and `movement` are then within it."""
    place = models.PositiveIntegerField(null=True)
    """None until the player has played the season's least number of tournaments."""
    movement = models.IntegerField(null=True)
    """Places gained on the last night; None for a player who had no place before it."""
    total = models.TextField()
    """An exact fraction, such as `25/2`."""
    opening = models.TextField()
    played = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    scores = models.JSONField()
    """Oldest first, each as `[night id, place, points, counts]`."""
    latest = models.JSONField()
    """The last few as `[place, counts]`, so that a page of the table need not read them all."""

    def __str__(self) -> str:
        return f"{self.season}: {self.place}. {self.player}"

    @property
    def points(self) -> Fraction:
        return Fraction(self.total)

    @property
    def opening_points(self) -> Fraction:
        return Fraction(self.opening)


class TeamScore(models.Model):
    """A player's points for one team in a season. It is written with the season's table."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="team_scores")
    team = models.ForeignKey(Team, models.CASCADE, related_name="scores")
    player = models.ForeignKey(Player, models.PROTECT, related_name="team_scores")
    total = models.TextField()
    """An exact fraction, such as `25/2`."""

    def __str__(self) -> str:
        return f"{self.season}: {self.team}, {self.player}"

    @property
    def points(self) -> Fraction:
        return Fraction(self.total)


class RatingLock(models.Model):
    """A single row that is locked to write ratings, since ratings span the seasons."""

    def __str__(self) -> str:
        return "ratings"


class Skill(models.Model):
    mu = models.FloatField()
    sigma = models.FloatField()
    matches = models.PositiveIntegerField()
    change = models.IntegerField()
    """What the night did to the rating as shown."""

    class Meta:
        abstract = True

    @property
    def shown(self) -> int:
        return shown_rating(self.mu)

    @property
    def is_provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES


def shown_rating(mu: float) -> int:
    return round(1500 + 40 * (mu - 25))


class RatingStep(Skill):
    """A rating as it stood after a night."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="rating_steps")
    player = models.ForeignKey(Player, models.PROTECT, related_name="rating_steps")

    def __str__(self) -> str:
        return f"{self.night}: {self.player} {self.shown}"


class Rating(Skill):
    """A player's current rating in one game: a copy of their latest `RatingStep`."""

    game = models.CharField(max_length=20)
    player = models.ForeignKey(Player, models.PROTECT, related_name="ratings")

    def __str__(self) -> str:
        return f"{self.game}: {self.player} {self.shown}"

    @property
    def game_label(self) -> str:
        return str(_(GAMES[self.game].label))
