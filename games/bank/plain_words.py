"""A table's house rules, as a player would be told them."""

from collections.abc import Iterator

from games.bank.rules import BankRules
from games.text import Text, gettext_noop, say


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
