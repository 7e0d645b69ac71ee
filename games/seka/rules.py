"""Seka's house rules: their values, presets and wording, and the deck that they make."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from games.cards import FULL_DECK, JOKER, SUIT_SIGNS, cards_as_text
from games.checks import read_house_rules
from games.protocols import Card, HouseRule, Preset
from games.text import Text, gettext_noop, say

MAX_SEATS_FOR_SHORT_DECK = 6
DECKS = {
    "auto": gettext_noop("Up to four play with the cards from ten to ace; more play from six to ace."),
    20: gettext_noop("The deck is short: ten to ace."),
    36: gettext_noop("The deck runs from six to ace."),
    52: gettext_noop("The deck is full: two to ace."),
}
TIES = {
    "ask": gettext_noop("Tied players split the pot if all of them agree. Otherwise there is a svara."),
    "svara": gettext_noop("A tie leads to a svara, and nobody is asked."),
}


class SekaRules(NamedTuple):
    ante: int
    deck: int | str
    joker: bool
    joker_replaces: Card
    two_aces: bool
    dark: bool
    max_raises: int
    tie: str
    max_svaras: int
    svara_ante: bool


HOUSE_RULES = (
    HouseRule(
        "ante",
        10,
        gettext_noop("Ante"),
        gettext_noop("Paid by every seat before the deal. It is also the smallest bet and raise."),
        least=1,
        most=1_000_000,
    ),
    HouseRule(
        "deck",
        "auto",
        gettext_noop("Deck"),
        gettext_noop("20 cards are enough for six seats at most."),
        choices=(
            ("auto", gettext_noop("20 cards for up to four seats, else 36")),
            (20, gettext_noop("20 cards, ten to ace")),
            (36, gettext_noop("36 cards, six to ace")),
            (52, gettext_noop("52 cards")),
        ),
    ),
    HouseRule(
        "joker",
        True,
        gettext_noop("Joker"),
        gettext_noop("The joker counts 11 in any suit, and makes a trikon of a pair."),
    ),
    HouseRule(
        "joker_replaces",
        "6c",
        gettext_noop("The joker replaces"),
        gettext_noop("A deck without this card gets the joker as well."),
        choices=tuple((card, card[0].replace("T", "10") + SUIT_SIGNS[card[1]]) for card in FULL_DECK),
    ),
    HouseRule("two_aces", False, gettext_noop("Two aces"), gettext_noop("Two aces score 22.")),
    HouseRule(
        "dark",
        True,
        gettext_noop("Dark bet"),
        gettext_noop("The first player may bet without looking, and that bet counts double."),
    ),
    HouseRule(
        "max_raises",
        5,
        gettext_noop("Most raises in a deal"),
        gettext_noop("By all seats together. The opening bet is not a raise."),
        most=100,
    ),
    HouseRule(
        "tie",
        "ask",
        gettext_noop("On a tie"),
        gettext_noop("In a svara the pot stays on the table and is played for again."),
        choices=(
            ("ask", gettext_noop("Ask the tied players")),
            ("split", gettext_noop("Always split the pot")),
            ("svara", gettext_noop("Always play a svara")),
        ),
    ),
    HouseRule(
        "max_svaras",
        3,
        gettext_noop("Most svaras in a hand"),
        gettext_noop("The next tie is split. 0 allows no svara."),
        most=20,
    ),
    HouseRule(
        "svara_ante",
        False,
        gettext_noop("Ante in a svara"),
        gettext_noop("Every seat of a svara pays the ante again."),
    ),
)
_BY_NAME = {rule.name: rule for rule in HOUSE_RULES}

PRESETS = (
    Preset(
        "traditional",
        gettext_noop("Traditional"),
        gettext_noop("With the joker and the dark bet. Tied players choose between a split and a svara."),
        {},
    ),
    Preset(
        "quick",
        gettext_noop("Quick hands"),
        gettext_noop("No dark bet, two raises at most, and ties are split. For a short evening."),
        {"dark": False, "max_raises": 2, "tie": "split"},
    ),
)


def parse_rules(changed: Mapping[str, object]) -> SekaRules:
    return SekaRules(**read_house_rules(_BY_NAME, changed))


def deck_for(rules: SekaRules, dealt_in: int) -> tuple[Card, ...]:
    size = rules.deck if isinstance(rules.deck, int) else 20 if dealt_in <= 4 else 36
    return _deck(size, rules.joker_replaces if rules.joker else None)


@cache
def _deck(size: int, replaced: Card | None) -> tuple[Card, ...]:
    cards = FULL_DECK[-size:]
    return cards if replaced is None else (*(card for card in cards if card != replaced), JOKER)


def plain_words(rules: SekaRules) -> Iterator[Text]:
    ante = gettext_noop(
        "Everyone pays %(ante)s before the deal. That is also the smallest open bet and raise."
    )
    yield say(ante, ante=rules.ante)
    yield Text(DECKS[rules.deck])
    if rules.joker:
        joker = gettext_noop("There is one joker. It takes the place of %(card)s if the deck has that card.")
        yield say(joker, card=cards_as_text([rules.joker_replaces]))
    else:
        yield Text(gettext_noop("There is no joker."))
    if rules.two_aces:
        yield Text(gettext_noop("Two aces score 22."))
    else:
        yield Text(gettext_noop("Two aces do not add up: each counts in its own suit."))
    if rules.dark:
        yield Text(gettext_noop("The first player may bet without looking, and that bet counts double."))
    else:
        yield Text(gettext_noop("Nobody may bet in the dark."))
    if rules.max_raises:
        raises = gettext_noop("Most raises in one deal, by everyone together: %(most)s.")
        yield say(raises, most=rules.max_raises)
    else:
        yield Text(gettext_noop("Nobody may raise the first bet."))
    yield from _ties(rules)


def _ties(rules: SekaRules) -> Iterator[Text]:
    if rules.tie == "split" or not rules.max_svaras:
        yield Text(gettext_noop("Tied players split the pot. There is no svara."))
        return
    yield Text(TIES[rules.tie])
    most = gettext_noop("Most svaras in one hand: %(most)s. The next tie is split.")
    yield say(most, most=rules.max_svaras)
    if rules.svara_ante:
        yield Text(gettext_noop("Every seat of a svara pays the ante again."))
