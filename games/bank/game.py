"""Bank's implementation of the `Game` protocol."""

from collections.abc import Mapping, Sequence
from random import Random

from games.bank import bot, chances, counters, hints, rotation
from games.bank.hand import BankHand, begin
from games.bank.rules import HOUSE_RULES, PRESETS, BankRules, parse_rules, plain_words
from games.bank.state import BankTable, total
from games.cards import FULL_DECK
from games.checks import check_decks, check_seat_count, check_stacks
from games.protocols import (
    BadSetup,
    Card,
    CardsBySeat,
    Chance,
    Dealer,
    Deck,
    Game,
    HandState,
    RuleValue,
    SeatMove,
    Shuffler,
)
from games.text import Text, gettext_noop, say
from games.view import HandView, Hint

_CARDS = frozenset(FULL_DECK)


class Bank(Game):
    name = "bank"
    label = gettext_noop("Bank")
    dealer_label = gettext_noop("Banker")
    version = 1
    max_seats = 4
    usual_table_size = 4
    stake_rule = "min_stake"
    deal_step = 1
    cards_each = 2
    house_rules = HOUSE_RULES
    presets = PRESETS
    prize_preset = "bank_goes_round"
    elimination_rules = {"stake_first": True}
    counts_runs = True
    dealer_reasons = rotation.REASONS
    counter_labels = counters.LABELS
    min_gifts = 2
    min_gift_ratio = 2
    passing_rates = (0.15, 0.35)

    def parse_rules(self, changed: Mapping[str, object]) -> BankRules:
        return parse_rules(changed)

    def check_table_size(self, rules: BankRules, seats: int) -> None:
        check_seat_count(self.label, seats, self.max_seats)

    def plain_words(self, rules: BankRules) -> list[Text]:
        return list(plain_words(rules))

    def worth(self, rules: BankRules, cards: Sequence[Card]) -> Text:
        return say("%(points)s", points=total(cards))

    def base_stake(self, rules: BankRules) -> int:
        return rules.min_stake

    def rules_for_level(self, changed: Mapping[str, RuleValue], stake: int) -> dict[str, RuleValue]:
        rules = parse_rules(changed)
        return {**changed, "min_stake": stake, "max_stake": rules.max_stake * stake // rules.min_stake}

    def pick_dealer(
        self, rules: BankRules, stacks: Sequence[int], last: HandState | None = None, *, vacated: bool = False
    ) -> Dealer | None:
        assert last is None or isinstance(last, BankHand)
        return rotation.pick_banker(rules, stacks, last, vacated)

    def shuffle(self, rules: BankRules, stacks: Sequence[int], shuffler: Shuffler) -> list[list[Card]]:
        deck = list(FULL_DECK)
        shuffler(deck)
        return [deck]

    def start(
        self, rules: BankRules, stacks: Sequence[int], dealer: int, decks: Sequence[Deck], run: int = 0
    ) -> BankHand:
        self.check_table_size(rules, len(stacks))
        check_stacks(stacks, dealer)
        if not rotation.can_bank(rules, stacks, dealer):
            template = gettext_noop("Seat %(seat)s has too few chips to hold the bank.")
            raise BadSetup(say(template, seat=dealer))
        check_decks(decks, _CARDS)
        return begin(BankTable(rules, tuple(stacks), dealer, run, tuple(decks[0]) if decks else ()))

    def seen(self, hand: HandState, seat: int | None) -> list[CardsBySeat]:
        assert isinstance(hand, BankHand) and hand.to_act is None
        return [{player.seat: player.cards for player in hand.players} | {hand.table.banker: hand.bank}]

    def bot_move(self, view: HandView, rng: Random) -> SeatMove:
        return bot.choose(view, rng)

    def hint(self, view: HandView) -> Hint:
        return hints.advise(view)

    def chances(self, steps: Sequence[tuple[BankHand, SeatMove]], last: BankHand) -> list[Chance]:
        return chances.find(steps, last)
