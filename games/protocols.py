"""The protocols that every game implements, so that no other code asks which game it is."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from games.text import Text
from games.view import HandView, Hint, OwnView

Card = str
Deck = Sequence[Card]
CardsBySeat = Mapping[int, Sequence[Card | None]]
"""The cards of one deal, with the seats in order of dealing. None is a card that lies face down."""
Shuffler = Callable[[list[Card]], None]
RuleValue = bool | int | str
LegalMoves = Mapping[str, tuple[int, int] | None]
"""Each legal move, with its smallest and largest amount if it takes one."""


class GameError(ValueError):
    """A refusal, with a sentence that says exactly what was wrong."""

    move_number: int | None = None
    """Which move of a record was at fault, from 1."""

    def __init__(self, text: Text) -> None:
        super().__init__(str(text))
        self.text = text


class IllegalMove(GameError):
    """The move is malformed, out of turn, or not allowed now."""


class BadSetup(GameError):
    """The house rules, stacks, dealer or decks cannot make a hand."""


class SeatMove(NamedTuple):
    seat: int
    name: str
    amount: int | None = None

    def __str__(self) -> str:
        return f"{self.seat} {self.name}" + ("" if self.amount is None else f" {self.amount}")


class Dealer(NamedTuple):
    """Who banks or deals next."""

    seat: int
    run: int
    """Hands in a row that this seat has had the role before this one."""
    reason: str
    """Why it is this seat: a key of `Game.dealer_reasons`."""


class HouseRule(NamedTuple):
    """One house rule, with enough detail to build a form field. `label` and `help` are translatable."""

    name: str
    default: RuleValue
    label: str
    help: str
    least: int = 0
    most: int | None = None
    """The most that a form offers. A record may hold more wherever the rule book sets no limit."""
    choices: tuple[tuple[RuleValue, str], ...] = ()


class Preset(NamedTuple):
    name: str
    label: str
    help: str
    rules: Mapping[str, RuleValue]


class Chance(NamedTuple):
    """One seat's chance, in one hand, to give chips to another, and how far it was taken."""

    giver: int
    takers: Mapping[int, int]
    """The seats that it may have been meant for, each with what it really gained from the giver."""
    cost: float
    """What the giver's choices gave away against their own cards, in large stakes. Sound play costs 0."""
    worst: Text
    """The costliest move. It names hidden cards."""
    bystanders: tuple[int, ...] = ()
    """Other seats that could have had the chips."""


class HandState(Protocol):
    """One hand at one moment. It never changes: `play` returns the next."""

    @property
    def to_act(self) -> int | None:
        """The seat whose turn it is, or None when the hand is over."""

    @property
    def stacks(self) -> tuple[int, ...]:
        """The chips in front of each seat; once the hand is over, its result."""

    @property
    def decks_used(self) -> int:
        """How many deals the hand has had."""

    def legal_moves(self) -> LegalMoves: ...

    def default_move(self) -> SeatMove:
        """What a timeout does."""

    def play(self, move: SeatMove) -> "HandState":
        """Make the move, or raise `IllegalMove`."""

    def view(self, seat: int | None) -> HandView:
        """All that a seat, or a spectator, may see. Nothing else may be shown to anyone."""

    def own_view(self, seat: int) -> OwnView:
        """The private part of `view(seat)`, which costs far less than the whole."""

    def referee_view(self) -> HandView:
        """A finished hand with every dealt card open. While it is in play, a spectator's view."""

    def counters(self, seat: int) -> Mapping[str, int]:
        """What a finished hand adds to a seat's statistics, by the keys of `Game.counter_labels`."""

    def takers(self, seat: int) -> tuple[int, ...]:
        """Who won the last chips of a seat that a finished hand has left with none."""


class Game(Protocol):
    """In every method `rules` is the game's own type, as returned by `parse_rules`."""

    name: str
    label: str
    dealer_label: str
    version: int
    max_seats: int
    usual_table_size: int
    deal_step: int
    """1 if the deal goes to the left, and -1 if to the right. The dealer is served last."""
    cards_each: int
    """How many times the deal goes round."""
    house_rules: tuple[HouseRule, ...]
    stake_rule: str
    """The name of the one that is the `base_stake`."""
    presets: tuple[Preset, ...]
    """The first is the default."""
    prize_preset: str = ""
    """The preset to offer when prizes or points are at stake, if the default can be exploited."""
    elimination_rules: Mapping[str, RuleValue]
    """House rules without which play to the last chip might never end."""
    counts_runs: bool
    """Whether a dealer can keep the role, so that `Dealer.run` means something."""
    dealer_reasons: Mapping[str, str]
    counter_labels: Mapping[str, str]
    min_gifts: int
    """The fewest hands given away that can be evidence of chip passing."""
    min_gift_ratio: int
    """A pair needs more than this many times the giver's rate of gifts to everybody else."""
    passing_rates: tuple[float, ...]
    """The shares of its chances that a pair which passes chips might be seen to take."""

    def parse_rules(self, changed: Mapping[str, object]) -> Any:
        """Read the house rules that differ from the defaults, or raise `BadSetup`."""

    def check_table_size(self, rules: Any, seats: int) -> None:
        """Raise `BadSetup`, saying what would do, unless that many seats can be dealt in."""

    def plain_words(self, rules: Any) -> list[Text]:
        """The house rules as sentences, for a player."""

    def worth(self, rules: Any, cards: Sequence[Card]) -> Text:
        """What these cards would count as one player's hand."""

    def base_stake(self, rules: Any) -> int:
        """The ante or smallest stake: the figure that levels raise."""

    def rules_for_level(self, changed: Mapping[str, RuleValue], stake: int) -> dict[str, RuleValue]:
        """The house rules with the base stake set to `stake`, and what depends on it in proportion."""

    def pick_dealer(
        self, rules: Any, stacks: Sequence[int], last: HandState | None = None, *, vacated: bool = False
    ) -> Dealer | None:
        """Who has the role, judged on the stacks at the deal; None when play at the table is over.

        With no `last` hand the search starts at seat 0. `vacated` says that the last dealer has
        left that seat, so whoever sits there now does not carry on their run.
        """

    def shuffle(self, rules: Any, stacks: Sequence[int], shuffler: Shuffler) -> list[list[Card]]:
        """As many decks as the hand could need."""

    def start(
        self, rules: Any, stacks: Sequence[int], dealer: int, decks: Sequence[Deck], run: int = 0
    ) -> HandState:
        """Deal, or raise `BadSetup`. The hand may be over at once."""

    def seen(self, hand: HandState, seat: int | None) -> list[CardsBySeat]:
        """Each deal of a finished hand, with the cards that a seat, or a spectator, has been shown."""

    def bot_move(self, view: HandView, rng: Random) -> SeatMove:
        """A sensible legal move, chosen from the view of the seat whose turn it is."""

    def hint(self, view: HandView) -> Hint:
        """A sound legal move and the reason for it. The same view always gets the same advice."""

    def chances(self, steps: Sequence[tuple[Any, SeatMove]], last: Any) -> list[Chance]:
        """For the evidence of chip passing. `steps` is each chosen move with the hand as it was before."""
