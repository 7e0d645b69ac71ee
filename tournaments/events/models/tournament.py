from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from secrets import randbelow
from typing import Any

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.catalogue import GAMES
from games.protocols import Game, RuleValue
from league.ledger.models import Account
from league.live.clocks import Clocked
from league.seasons.lifecycle import latest_open_season
from league.seasons.models import MAX_DIVISIONS, MAX_TEAM_BEST, Night, Season
from tournaments.events.formats import DEFAULT_FORMAT, FORMATS_OF_KINDS, Format, format_choices, get_format
from tournaments.tables.models import Table

MAX_CHIPS = 1_000_000_000
HELD_AT = Coalesce("started_at", "starts_at")
"""`Tournament.held_at`, for a query."""
MAX_ANNOUNCEMENT_LENGTH = 200
MAX_DESCRIPTION_LENGTH = 600


def between(least: int, most: int) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def new_seed() -> int:
    return randbelow(2**31)


def game_choices() -> list[tuple[str, Any]]:
    return [(game.name, _(game.label)) for game in GAMES.values()]


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def listed(self) -> "TournamentQuerySet":
        """What the club knows as its tournaments: no practice, open table or holder of void play."""
        return self.exclude(kind__in=Tournament.UNLISTED)


class Tournament(Clocked):
    TURN_CLOCKS = ("break_ends_at",)
    CLOCKS = (*TURN_CLOCKS, "round_ends_at", "level_ends_at")

    class Kind(models.TextChoices):
        REAL = "real"
        REHEARSAL = "rehearsal"
        PRACTICE = "practice"
        """In no list, and touches no club chips, standings or ratings."""
        VOID = "void"
        """In no list. It holds what was played in another tournament before its start was taken back."""
        OPEN_TABLE = "open_table"
        """One table that a member has opened. In no list of nights and no season, but its hands are kept."""

    OFF_THE_RECORD = (Kind.PRACTICE, Kind.VOID)
    """Their hands and chips are in no list either."""
    UNLISTED = (*OFF_THE_RECORD, Kind.OPEN_TABLE)

    class Scoring(models.TextChoices):
        CHIPS = "chips", _("Chips won or lost")
        PLACE = "place", _("Place at the table")

    class TieBreak(models.TextChoices):
        TABLE_WINS = "table_wins", _("Table wins")
        BEST_ROUND = "best_round", _("Best round")
        SHARED_TABLES = "shared_tables", _("Result at shared tables")

    class LateEntry(models.TextChoices):
        CLOSED = "closed", _("Only through the organiser")
        NEXT_ROUND = "next_round", _("From the next round")
        FREE_CHAIR = "free_chair", _("At once, if a chair is free")

    class Status(models.TextChoices):
        SCHEDULED = "scheduled", _("Scheduled")
        RUNNING = "running", _("In play")
        FINISHED = "finished", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")

    class Holdup(models.TextChoices):
        TOO_FEW = "too_few", _("Fewer than two players are ready. Wait for more and start it, or cancel it.")
        MISSED = "missed", _("The start was missed by more than ten minutes. Start it when you are ready.")
        TAKEN_BACK = "taken_back", _("The start was taken back. Put things right, and start it again.")
        REAL_CARDS = "real_cards", _("It is time to play. Start when everyone is at their table.")

    name = models.CharField(_("name"), max_length=120)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REAL, editable=False)
    season = models.ForeignKey(
        Season, models.PROTECT, null=True, blank=True, related_name="tournaments", verbose_name=_("season")
    )
    season_chosen = models.BooleanField(default=False, editable=False)
    """Whether `season`, or having none, was chosen by hand. If not, it is settled when play starts."""
    division = models.PositiveSmallIntegerField(
        _("division"), null=True, blank=True, validators=between(1, MAX_DIVISIONS)
    )
    """As `Night.division`."""
    weight = models.DecimalField(
        _("season points multiplier"),
        max_digits=5,
        decimal_places=2,
        default=Decimal(1),
        validators=between(0, 100),
    )
    starts_at = models.DateTimeField(_("start time"), db_index=True)
    venue = models.CharField(_("venue"), max_length=160, blank=True, default="")
    description = models.TextField(
        _("description"),
        blank=True,
        default="",
        max_length=MAX_DESCRIPTION_LENGTH,
        validators=[MaxLengthValidator(MAX_DESCRIPTION_LENGTH)],
    )

    game = models.CharField(_("game"), max_length=20, choices=game_choices)
    preset = models.CharField(_("preset"), max_length=40, blank=True)
    house_rules = models.JSONField(_("house rules"), default=dict, blank=True)
    """They override the preset's rules."""
    format = models.CharField(_("format"), max_length=40, choices=format_choices, default=DEFAULT_FORMAT)
    real_cards = models.BooleanField(_("played with real cards"), default=False)
    table_size = models.PositiveSmallIntegerField(_("table size"), default=4)
    starting_chips = models.PositiveIntegerField(
        _("starting chips"), default=1000, validators=between(10, MAX_CHIPS)
    )

    round_count = models.PositiveSmallIntegerField(_("rounds"), default=3, validators=between(1, 50))
    hands_per_round = models.PositiveSmallIntegerField(
        _("hands in a round"), default=12, null=True, blank=True, validators=between(1, 1000)
    )
    round_minutes = models.PositiveSmallIntegerField(
        _("minutes in a round"), null=True, blank=True, validators=between(1, 1440)
    )
    break_seconds = models.PositiveIntegerField(
        _("break between rounds, seconds"), default=60, validators=between(0, 86_400)
    )
    turn_seconds = models.PositiveSmallIntegerField(
        _("seconds for a turn"), default=20, validators=between(1, 3600)
    )
    reserve_seconds = models.PositiveSmallIntegerField(
        _("reserve for each player, seconds"), default=60, validators=between(0, 3600)
    )
    gap_seconds = models.FloatField(_("seconds between hands"), default=4, validators=between(0, 60))

    scoring = models.CharField(_("scoring"), max_length=10, choices=Scoring, default=Scoring.CHIPS)
    absence_score = models.IntegerField(
        _("score for a missed round"),
        null=True,
        blank=True,
        validators=between(-MAX_CHIPS, MAX_CHIPS),
        help_text=_(
            "For a missed round. Leave it empty to give the lowest score of that round, "
            "or 0 with scoring by place."
        ),
    )
    tie_breaks = models.JSONField(_("tie-breaks"), default=list, blank=True)
    semi_finalists = models.PositiveSmallIntegerField(
        _("players in the semi-finals"), null=True, blank=True, validators=between(4, 200)
    )
    final_table = models.PositiveSmallIntegerField(
        _("players at the final table"),
        null=True,
        blank=True,
        help_text=_("Leave it empty to have no final."),
    )

    levels = models.JSONField(_("levels"), default=list, blank=True)
    """Antes or smallest stakes, which double after the last. Empty means the default levels."""
    level_minutes = models.PositiveSmallIntegerField(
        _("minutes in a level"), default=10, null=True, blank=True, validators=between(1, 1440)
    )
    level_hands = models.PositiveSmallIntegerField(
        _("hands in a level"), null=True, blank=True, validators=between(1, 1000)
    )
    level_lengths = models.JSONField(_("lengths of levels"), default=list, blank=True)
    """Minutes, level by level. A level with None, or past the end, takes `level_minutes`."""
    breaks = models.JSONField(_("breaks"), default=list, blank=True)
    """Each has `after_level` and `minutes`."""
    open_until_level = models.PositiveSmallIntegerField(
        _("last level for late entries and rebuys"), default=2, validators=between(0, 100)
    )
    max_rebuys = models.PositiveSmallIntegerField(
        _("rebuys for each player"), default=0, validators=between(0, 100)
    )
    add_on_chips = models.PositiveIntegerField(
        _("table chips in an add-on"), default=0, validators=between(0, MAX_CHIPS)
    )
    add_on_price = models.PositiveIntegerField(
        _("price of an add-on"), default=0, validators=between(0, MAX_CHIPS)
    )

    self_entry = models.BooleanField(_("players may enter by themselves"), default=True)
    max_entries = models.PositiveSmallIntegerField(
        _("limit on entries"), null=True, blank=True, validators=between(2, 5000)
    )
    check_in = models.BooleanField(_("seat only those who have checked in"), default=False)
    late_entry = models.CharField(
        _("late entry"), max_length=12, choices=LateEntry, default=LateEntry.NEXT_ROUND
    )

    buy_in = models.PositiveIntegerField(_("buy-in"), default=0, validators=between(0, MAX_CHIPS))
    fee = models.PositiveIntegerField(
        _("club's fee"),
        default=0,
        validators=between(0, MAX_CHIPS),
        help_text=_("The part of each buy-in and rebuy that the club keeps."),
    )
    bounty = models.PositiveIntegerField(_("bounty"), default=0, validators=between(0, MAX_CHIPS))
    added_chips = models.PositiveIntegerField(
        _("chips added by the club"), default=0, validators=between(0, MAX_CHIPS)
    )
    shares = models.CharField(
        _("prize shares"),
        max_length=300,
        blank=True,
        help_text=_(
            "Percentages by place, such as 50/30/20. Leave it empty to follow the size of the field."
        ),
    )

    teams_apart = models.BooleanField(_("seat teammates apart"), default=True)
    team_best = models.PositiveSmallIntegerField(
        _("players who count for a team"),
        null=True,
        blank=True,
        validators=between(1, MAX_TEAM_BEST),
        help_text=_(
            "A team scores the sum of so many of its best players. Leave it empty for no team table."
        ),
    )
    team_share = models.PositiveSmallIntegerField(
        _("teams' share of the pool, %"),
        null=True,
        blank=True,
        validators=between(0, 100),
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

    seed = models.PositiveIntegerField(default=new_seed, editable=False)
    status = models.CharField(
        _("status"), max_length=10, choices=Status, default=Status.SCHEDULED, editable=False, db_index=True
    )
    holdup = models.CharField(max_length=10, choices=Holdup, blank=True, editable=False)
    event_id = models.PositiveBigIntegerField(null=True, editable=False, db_index=True)
    """For a cancelled night that is held after all, the first one's id: to a calendar they are one event."""
    revision = models.PositiveIntegerField(default=0, editable=False)
    revised_at = models.DateTimeField(default=timezone.now, editable=False)
    """When what a calendar shows of it last changed."""
    round_number = models.PositiveSmallIntegerField(default=0, editable=False)
    """The latest round to have started."""
    level = models.PositiveSmallIntegerField(default=0, editable=False)
    level_began_at_hand = models.PositiveIntegerField(default=0, editable=False)
    on_break = models.BooleanField(default=False, editable=False)
    """Whether the break after `level` is running. It ends at `level_ends_at`."""
    hand_for_hand = models.BooleanField(default=False, editable=False)
    started_at = models.DateTimeField(null=True, editable=False)
    start_taken_back = models.BooleanField(default=False, editable=False)
    """Until it starts again."""
    consent_until = models.DateTimeField(null=True, editable=False)
    """How long a second person may agree to take back the start."""
    finished_at = models.DateTimeField(null=True, editable=False)
    disputes_until = models.DateTimeField(null=True, editable=False)
    round_ends_at = models.DateTimeField(null=True, editable=False)
    break_ends_at = models.DateTimeField(null=True, editable=False)
    level_ends_at = models.DateTimeField(null=True, editable=False)
    wake_at = models.DateTimeField(null=True, editable=False, db_index=True)
    """When `advance` must next run even if no hand ends: a start, or the end of a break or a level."""
    settle_at = models.DateTimeField(null=True, editable=False, db_index=True)
    """When its results and prizes are next due to be brought up to date."""
    night = models.OneToOneField(Night, models.PROTECT, null=True, editable=False, related_name="tournament")
    """Its results as seasons and ratings know them, once it has finished."""
    pool = models.OneToOneField(Account, models.PROTECT, null=True, editable=False, related_name="tournament")
    """The account of its prize pool, once chips have been paid in."""

    objects = TournamentQuerySet.as_manager()

    class Meta:
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")

    def __str__(self) -> str:
        return self.name

    def revise(self, now: datetime) -> None:
        self.revision, self.revised_at = self.revision + 1, now

    @property
    def held_at(self) -> datetime:
        """When it really started, or else when it is set for."""
        return self.started_at or self.starts_at

    @property
    def expected_season(self) -> Season | None:
        """Its season, or the one that it would join if it started now."""
        awaits_one = self.is_scheduled and not self.season_chosen
        return self.season or (latest_open_season() if awaits_one else None)

    @property
    def engine(self) -> Game:
        return GAMES[self.game]

    @property
    def format_rules(self) -> Format:
        return (FORMATS_OF_KINDS.get(self.kind) or get_format(self.format))(self)

    @property
    def rules(self) -> dict[str, RuleValue]:
        """The house rules that differ from the game's defaults."""
        return {**self._preset_rules, **self.house_rules}

    @property
    def own_rules(self) -> dict[str, RuleValue]:
        """`house_rules` without the preset's, which are copied into them when play starts."""
        copied = self._preset_rules.items() if self.started_at else ()
        return {name: value for name, value in self.house_rules.items() if (name, value) not in copied}

    @property
    def _preset_rules(self) -> Mapping[str, RuleValue]:
        return next((p.rules for p in self.engine.presets if p.name == self.preset), {})

    @property
    def topic(self) -> str:
        return f"tournament:{self.pk}"

    @property
    def chips(self) -> str:
        """The kind of its table chips, in the ledger."""
        return f"table:{self.pk}"

    @property
    def has_pool(self) -> bool:
        return bool(self.buy_in or self.added_chips or self.add_on_price)

    @property
    def takes_guests(self) -> bool:
        """Whether it is an open: it has a sign-up link, or a guest."""
        is_open = models.Q(sign_up_link__isnull=False) | models.Q(entries__player__is_event_guest=True)
        return Tournament.objects.filter(is_open, pk=self.pk).exists()

    @property
    def is_scheduled(self) -> bool:
        return self.status == self.Status.SCHEDULED

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def is_finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def is_over(self) -> bool:
        return not (self.is_scheduled or self.is_running)

    @property
    def is_practice(self) -> bool:
        return self.kind == self.Kind.PRACTICE

    @property
    def is_open_table(self) -> bool:
        return self.kind == self.Kind.OPEN_TABLE

    @property
    def awaits_consent(self) -> bool:
        return self.is_running and self.consent_until is not None and timezone.now() < self.consent_until

    @property
    def as_known(self) -> "Tournament":
        """The tournament that people know: itself, or the one whose void play it holds."""
        return self.void_start.tournament if self.kind == self.Kind.VOID else self

    @property
    def in_dispute_window(self) -> bool:
        """Whether it has finished, and disputes may still be opened."""
        return self.disputes_until is not None and timezone.now() < self.disputes_until

    @property
    def unclosed_tables(self) -> models.QuerySet[Table]:
        return self.tables.filter(closed=False)

    @property
    def reports_eliminations(self) -> bool:
        """With real cards, whether scorers say who is out. Nobody then counts the stacks."""
        return self.real_cards and self.format_rules.eliminates

    @property
    def takes_table_results(self) -> bool:
        """With real cards, whether each table's chips are counted and entered after the round."""
        return self.real_cards and not self.format_rules.eliminates

    @property
    def may_end_rounds_early(self) -> bool:
        return self.format_rules.uses("hands_per_round") and not self.real_cards

    @property
    def last_round(self) -> int:
        """Its number, the semi-finals and the final table included."""
        rules = self.format_rules
        return rules.round_count + bool(rules.setting("semi_finalists")) + bool(rules.setting("final_table"))


class Announcement(models.Model):
    """The organiser's message to everyone. A tournament shows one at a time."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="announcements")
    text = models.CharField(max_length=MAX_ANNOUNCEMENT_LENGTH)
    made_at = models.DateTimeField()
    shown = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.text
