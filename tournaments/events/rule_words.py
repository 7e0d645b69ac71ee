"""A tournament's house rules, in the reader's language."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.protocols import HouseRule, RuleValue
from tournaments.events.models import Tournament


class RuleInWords(NamedTuple):
    label: str
    value: str
    help: str
    is_usual: bool


def value_in_words(rule: HouseRule, value: RuleValue) -> str:
    if rule.choices:
        return _(dict(rule.choices)[value])
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return str(value)


def house_rules_in_words(tournament: Tournament) -> list[RuleInWords]:
    values = [(rule, tournament.rules.get(rule.name, rule.default)) for rule in tournament.engine.house_rules]
    return [
        RuleInWords(_(rule.label), value_in_words(rule, value), _(rule.help), value == rule.default)
        for rule, value in values
    ]
