"""Seka's implementation of the `Game` protocol."""

from collections.abc import Mapping, Sequence
from random import Random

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
from games.seka import bot, chances, counters, hints
from games.seka.hand import SekaHand, SekaTable, begin
from games.seka.rules import (
    HOUSE_RULES,
    MAX_SEATS_FOR_SHORT_DECK,
    PRESETS,
    SekaRules,
    deck_for,
    parse_rules,
    plain_words,
)
from games.seka.worth import worth, worth_as_text
from games.text import Text, gettext_noop
from games.view import HandView, Hint


class Seka(Game):
    name = "seka"
    label = gettext_noop("Seka")
    dealer_label = gettext_noop("Dealer")
    version = 1
    max_seats = 10
    usual_table_size = 6
    stake_rule = "ante"
    deal_step = -1
    cards_each = 3
    house_rules = HOUSE_RULES
    presets = PRESETS
    elimination_rules: Mapping[str, RuleValue] = {}
    counts_runs = False
    dealer_reasons = {
        "lot": gettext_noop("The first dealer was drawn by lot."),
        "passed": gettext_noop("The deal passed to the right."),
    }
    counter_labels = counters.LABELS
    # Bluffs are part of the game, and a pair can make its own chances by betting against each other.
    min_gifts = 3
    # Whoever raises often draws more bad folds from everyone, which a long season would show as a pair.
    min_gift_ratio = 4
    passing_rates = (0.15, 0.35, 0.6)

    def parse_rules(self, changed: Mapping[str, object]) -> SekaRules:
        return parse_rules(changed)

    def check_table_size(self, rules: SekaRules, seats: int) -> None:
        check_seat_count(self.label, seats, self.max_seats)
        if rules.deck == 20 and seats > MAX_SEATS_FOR_SHORT_DECK:
            message = gettext_noop("20 cards are too few for more than six seats. Choose a larger deck.")
            raise BadSetup(Text(message))

    def plain_words(self, rules: SekaRules) -> list[Text]:
        return list(plain_words(rules))

    def worth(self, rules: SekaRules, cards: Sequence[Card]) -> Text:
        return worth_as_text(worth(cards, rules.two_aces))

    def base_stake(self, rules: SekaRules) -> int:
        return rules.ante

    def rules_for_level(self, changed: Mapping[str, RuleValue], stake: int) -> dict[str, RuleValue]:
        return {**changed, "ante": stake}

    def pick_dealer(
        self, rules: SekaRules, stacks: Sequence[int], last: HandState | None = None, *, vacated: bool = False
    ) -> Dealer | None:
        with_chips = [seat for seat, stack in enumerate(stacks) if stack]
        if len(with_chips) < 2:
            return None
        if last is None:
            return Dealer(with_chips[0], 0, "lot")
        assert isinstance(last, SekaHand)
        return Dealer(_playing_order(stacks, min(last.table.dealer, len(stacks)))[0], 0, "passed")

    def shuffle(self, rules: SekaRules, stacks: Sequence[int], shuffler: Shuffler) -> list[list[Card]]:
        cards = deck_for(rules, len(stacks) - stacks.count(0))
        decks = [list(cards) for _ in range(1 if rules.tie == "split" else 1 + rules.max_svaras)]
        for deck in decks:
            shuffler(deck)
        return decks

    def start(
        self, rules: SekaRules, stacks: Sequence[int], dealer: int, decks: Sequence[Deck], run: int = 0
    ) -> SekaHand:
        check_seat_count(self.label, len(stacks), self.max_seats)
        check_stacks(stacks, dealer)
        order = _playing_order(stacks, dealer)
        self.check_table_size(rules, len(order))
        check_decks(decks, frozenset(deck_for(rules, len(order))))
        return begin(SekaTable(rules, tuple(stacks), dealer, order, tuple(map(tuple, decks))))

    def seen(self, hand: HandState, seat: int | None) -> list[CardsBySeat]:
        assert isinstance(hand, SekaHand) and hand.to_act is None
        deals = []
        for kind, who, detail in hand.events:
            if kind == "deal":
                shown = {seat}
                deals.append((detail, shown))
            elif kind == "shown":
                shown.add(who)
        return [
            {at: deal.cards[at] if at in shown else (None,) * self.cards_each for at in deal.order}
            for deal, shown in deals
        ]

    def bot_move(self, view: HandView, rng: Random) -> SeatMove:
        return bot.choose(view, rng)

    def hint(self, view: HandView) -> Hint:
        return hints.advise(view)

    def chances(self, steps: Sequence[tuple[SekaHand, SeatMove]], last: SekaHand) -> list[Chance]:
        return chances.find(steps, last)


def _playing_order(stacks: Sequence[int], dealer: int) -> tuple[int, ...]:
    """The seats with chips, counter-clockwise from the dealer's right."""
    seats = (*range(dealer - 1, -1, -1), *range(len(stacks) - 1, dealer - 1, -1))
    return tuple(seat for seat in seats if stacks[seat])
