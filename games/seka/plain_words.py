"""A table's house rules, as a player would be told them."""

from collections.abc import Iterator

from games.cards import written
from games.seka.rules import SekaRules
from games.text import Text, gettext_noop, say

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


def plain_words(rules: SekaRules) -> Iterator[Text]:
    ante = gettext_noop(
        "Everyone pays %(ante)s before the deal. That is also the smallest open bet and raise."
    )
    yield say(ante, ante=rules.ante)
    yield Text(DECKS[rules.deck])
    if rules.joker:
        joker = gettext_noop("There is one joker. It takes the place of %(card)s if the deck has that card.")
        yield say(joker, card=written([rules.joker_replaces]))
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
