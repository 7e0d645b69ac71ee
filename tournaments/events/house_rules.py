"""A tournament's house rules, in the reader's language."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.protocols import HouseRule, RuleValue
from tournaments.events.models import Tournament


class HouseRuleRow(NamedTuple):
    label: str
    value: str
    help: str
    is_usual: bool


def describe_value(rule: HouseRule, value: RuleValue) -> str:
    if rule.choices:
        return _(dict(rule.choices)[value])
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return str(value)


def describe_house_rules(tournament: Tournament) -> list[HouseRuleRow]:
    values = [(rule, tournament.rules.get(rule.name, rule.default)) for rule in tournament.engine.house_rules]
    return [
        HouseRuleRow(_(rule.label), describe_value(rule, value), _(rule.help), value == rule.default)
        for rule, value in values
    ]
