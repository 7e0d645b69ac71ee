"""Bank's house rules: their values, their presets and their wording."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from games.checks import read_house_rules
from games.protocols import BadSetup, HouseRule, Preset
from games.text import Text, gettext_noop, say


class BankRules(NamedTuple):
    min_stake: int
    max_stake: int
    win_pays: int
    stake_first: bool
    late_bet: bool
    max_bank_run: int


HOUSE_RULES = (
    HouseRule(
        "min_stake",
        10,
        gettext_noop("Smallest stake"),
        gettext_noop("A player who takes a card without naming a stake stakes this much."),
        least=1,
        most=1_000_000,
    ),
    HouseRule(
        "max_stake",
        100,
        gettext_noop("Largest stake"),
        gettext_noop("The limit is lower when the bank could not pay everyone at once."),
        least=1,
        most=1_000_000,
    ),
    HouseRule(
        "win_pays",
        1,
        gettext_noop("A win pays"),
        gettext_noop("When a win pays twice the stake, the bank loses heavily."),
        choices=((1, gettext_noop("As much as the stake")), (2, gettext_noop("Twice the stake"))),
    ),
    HouseRule(
        "stake_first",
        False,
        gettext_noop("Stakes before the deal"),
        gettext_noop("Everyone pays to play, and the bank has a small edge. A knockout needs this."),
    ),
    HouseRule(
        "late_bet",
        False,
        gettext_noop("Late bet"),
        gettext_noop("A player who took a card without naming a stake may still name one."),
    ),
    HouseRule(
        "max_bank_run",
        0,
        gettext_noop("Most hands in a row for one banker"),
        gettext_noop("0 is no limit; 1 passes the bank after every hand."),
        most=100,
    ),
)
_BY_NAME = {rule.name: rule for rule in HOUSE_RULES}

PRESETS = (
    Preset(
        "traditional",
        gettext_noop("Traditional"),
        gettext_noop(
            "Players stake after seeing their cards, so the bank loses on average, "
            "and a cunning player can lose a small stake to keep a rival in it."
        ),
        {},
    ),
    Preset(
        "bank_goes_round",
        gettext_noop("Bank goes round"),
        gettext_noop("The bank passes after every hand. For prize events in the traditional order."),
        {"max_bank_run": 1},
    ),
    Preset(
        "stake_first",
        gettext_noop("Stake first"),
        gettext_noop("Stakes go down before the deal, so keeping the bank is a reward. Suits knockouts."),
        {"stake_first": True},
    ),
)


def parse_rules(changed: Mapping[str, object]) -> BankRules:
    rules = BankRules(**read_house_rules(_BY_NAME, changed))
    if rules.max_stake < rules.min_stake:
        template = gettext_noop("The largest stake must be at least the smallest, which is %(least)s.")
        raise BadSetup(say(template, least=rules.min_stake))
    return rules


def plain_words(rules: BankRules) -> Iterator[Text]:
    stakes = gettext_noop("Stake from %(least)s to %(most)s, or less if the bank is short of chips.")
    yield say(stakes, least=rules.min_stake, most=rules.max_stake)
    if rules.win_pays == 1:
        yield Text(gettext_noop("Win, and you get your stake back and as much again."))
    else:
        yield Text(gettext_noop("Win, and you get your stake back and twice as much again."))
    if rules.stake_first:
        yield Text(gettext_noop("You stake before you see a card. A pass costs half of the stake."))
    else:
        yield Text(gettext_noop("You see your two cards before you stake. A pass is free."))
        if rules.late_bet:
            yield Text(gettext_noop("If you take a card without naming a stake, you may still name one."))
    if rules.max_bank_run == 0:
        yield Text(gettext_noop("The banker keeps the bank for as long as it wins."))
    elif rules.max_bank_run == 1:
        yield Text(gettext_noop("The bank passes to the left after every hand."))
    else:
        run = gettext_noop("A winning banker keeps the bank. Most hands in a row: %(most)s.")
        yield say(run, most=rules.max_bank_run)
