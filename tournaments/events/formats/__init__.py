"""Tournament formats: the `Format` protocol, and the registry of the modules beside this one.

Code outside this package calls `tournament.format_rules`, and never asks which format that is.
To add a format, add one module here with a `@register` class. It is imported when Django starts.
"""

# The models import this module, so it names them only in annotations.
from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from django.core.exceptions import ImproperlyConfigured

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from datetime import datetime

    from django.db.models import QuerySet
    from django_stubs_ext import StrOrPromise

    from games.protocols import Game, RuleValue, Shuffler
    from league.refusals import Refused
    from tournaments.events.models import Adjustment, Entry, Round, RoundEntry, Tournament
    from tournaments.events.seating import SeatingPlan
    from tournaments.events.standings import Criterion, Proposal, Standing
    from tournaments.tables.models import Hand, Table

F = TypeVar("F", bound="type[Format]")
DEFAULT_FORMAT = "rounds"
FORMATS: dict[str, type[Format]] = {}
FORMATS_OF_KINDS: dict[str, type[Format]] = {}
"""By `Tournament.Kind`: those that go with a kind whatever its `format` says, and are offered nowhere."""
OPTIONAL_SETTINGS = (
    *("round_count", "hands_per_round", "round_minutes", "scoring", "absence_score", "tie_breaks"),
    *("final_table", "levels", "level_minutes", "level_hands", "open_until_level", "max_rebuys"),
    *("level_lengths", "breaks", "bounty", "add_on_chips", "add_on_price", "semi_finalists"),
)
"""Fields of `Tournament` that apply only in the formats that list them in `settings`."""


def register(format: F) -> F:
    if FORMATS.setdefault(format.name, format) is not format:
        raise ImproperlyConfigured(f"Two formats are named {format.name!r}.")
    return format


def get_format(name: str) -> type[Format]:
    if name not in FORMATS:
        raise ImproperlyConfigured(f"Unknown tournament format {name!r}. Registered: {', '.join(FORMATS)}.")
    return FORMATS[name]


def format_choices() -> list[tuple[str, StrOrPromise]]:
    return [(one.name, one.label) for one in sorted(FORMATS.values(), key=lambda one: one.position)]


class Format(ABC):
    """How one tournament is played. A `why_…` method gives a sentence, or "" if the thing is allowed."""

    name: ClassVar[str]
    """As it is stored, and as the API and the commands take it."""
    label: ClassVar[StrOrPromise]
    description: ClassVar[StrOrPromise]
    position: ClassVar[int]
    """In lists of formats, the lowest comes first."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    # Its settings

    settings: ClassVar[tuple[str, ...]] = ()
    """Those of `OPTIONAL_SETTINGS` that it uses. The others are hidden and ignored.

    Without `round_count` there is one round, which pages do not name. With `hands_per_round` the organiser
    may end a round early, and with `levels` pages show the level in play.
    """
    refused_settings: ClassVar[Mapping[str, StrOrPromise]] = {}
    """Those that must be left empty, each with the reason."""
    labels: ClassVar[Mapping[str, StrOrPromise]] = {}
    """For the form, where it gives a setting a meaning of its own."""

    @classmethod
    def uses(cls, setting: str) -> bool:
        applies = setting in cls.settings or setting not in OPTIONAL_SETTINGS
        return applies and setting not in cls.refused_settings

    def setting(self, name: str) -> Any:
        """The tournament's value, or None if the format does not use it."""
        return getattr(self.tournament, name) if self.uses(name) else None

    @classmethod
    def required_rules(cls, game: Game) -> Mapping[str, RuleValue]:
        """House rules without which it cannot be played."""
        return {}

    def settings_problems(self) -> Iterable[tuple[str, str]]:
        """Pairs of a field's name and what is wrong with it."""
        return ()

    # How it seats

    keep_apart_note: ClassVar[StrOrPromise] = ""
    move_note: ClassVar[StrOrPromise] = ""
    """What else happens when the organiser moves a player."""

    @property
    def round_count(self) -> int:
        """Not counting semi-finals or a final table."""
        return self.setting("round_count") or 1

    @abstractmethod
    def plan_seating(self, field: Sequence[Entry]) -> SeatingPlan:
        """The next round, and any later ones that can be known. Writes nothing."""

    def why_no_plan(self) -> str:
        return ""

    def opening_tables(self, round: Round) -> list[list[int]]:
        """Entry ids by table as the round starts. Those of `round.byes` who are left out have a bye."""
        return list(round.seating)

    # What happens between hands

    eliminates: ClassVar[bool] = False
    """Whether a player with no chips is out. With real cards, scorers say so and count no chips."""

    @abstractmethod
    def between_hands(self, round: Round, now: datetime, shuffler: Shuffler | None) -> bool:
        """Under the tournament's lock, do all that is due at the idle tables. True if the round is over."""

    # How it ranks, and what counts as a match

    @property
    @abstractmethod
    def score_heading(self) -> StrOrPromise: ...

    @abstractmethod
    def rank(self, entries: list[Entry], proposed: Proposal) -> tuple[list[Standing], list[Criterion]]:
        """A row for each entry, and what orders the rows, most important first."""

    @abstractmethod
    def ranking_note(self) -> str:
        """Explains the order, under the standings."""

    @property
    def score_is_signed(self) -> bool:
        """Whether a score is a gain or a loss, and so is shown with its sign."""
        return False

    def scored_rounds(self) -> QuerySet[Round]:
        """The started rounds that have scores of their own."""
        return self.tournament.rounds.none()

    def figures(self, rows: list[Standing]) -> list[tuple[str, str]]:
        """Labels and values to show above the standings."""
        return []

    def matches(self, rows: list[Standing]) -> list[list[tuple[int, int]]]:
        """For ratings: each match's players, by id, with their ranks."""
        return [[(row.entry.player_id, row.place) for row in rows if row.place is not None]]

    # What it allows: entries

    @abstractmethod
    def why_no_late_entry(self) -> str:
        """Rebuys close with late entry."""

    @abstractmethod
    def why_no_return(self, entry: Entry) -> str:
        """For a player who has played and left."""

    @abstractmethod
    def withdrawal_notes(self, *, own: bool) -> list[str]:
        """What leaving means for one who has played. `own` speaks to the player, and not to the desk."""

    # What it allows: rebuys and deals

    allows_deals: ClassVar[bool] = False
    """Whether the last players may end it by sharing the prizes according to their stacks."""
    rebuy_keeps_chair: ClassVar[bool] = False
    """Whether a player with no chips stays seated and rebuys there. If not, they go out and come back."""

    @property
    def sells_chips(self) -> bool:
        return bool(self.setting("max_rebuys") or self.setting("add_on_chips"))

    # What it allows: disputes and rulings

    late_ruling_note: ClassVar[StrOrPromise] = ""
    """For a ruling that changes stacks after the finish."""

    def tablemates(self, table: Table) -> Iterable[int]:
        """The entries, by id, that a dispute over a hand involves even if they were not dealt in."""
        return table.round_entries.values_list("entry_id", flat=True)

    def deciding_hand(self, entry: Entry) -> Hand | None:
        """The hand that made the player's result, if one hand did."""
        return None

    def ruling_moves_stacks(self, round: Round) -> bool:
        """If not, it changes only scores."""
        return round.is_open and not self.tournament.real_cards

    def adjustable(
        self, round_entries: QuerySet[RoundEntry], undoes: Adjustment | None
    ) -> QuerySet[RoundEntry]:
        """Those whose stacks a ruling can change."""
        return round_entries

    def carry_out(self, adjustment: Adjustment) -> None:
        """Whatever else a ruling's new adjustment does at once."""
        return

    def chip_ruling_refusal(self, entry: Entry | None = None) -> Refused | None:
        """Why a ruling can move no chips of this entry or, with none, of anyone."""
        return None
