"""A tournament's house rules, in the reader's language."""

from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext as _

from games.protocols import Game, HouseRule, RuleValue
from league.formatting import ChipsField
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


def rule_field(game: Game, rule: HouseRule) -> forms.Field:
    """Left empty, it follows whichever preset is chosen, so choosing another can never be undone by it."""
    given = {describe_value(rule, preset.rules.get(rule.name, rule.default)) for preset in game.presets}
    usual = _("Usual: %(value)s") % {"value": given.pop()} if len(given) == 1 else _("As in the chosen rules")
    shared: dict[str, Any] = {"label": _(rule.label), "help_text": _(rule.help), "required": False}
    if not rule.choices and not isinstance(rule.default, bool):
        field = ChipsField(min_value=rule.least, max_value=rule.most, **shared)
        field.widget.attrs["placeholder"] = usual
        return field
    allowed: list[RuleValue] = [value for value, _label in rule.choices] or [True, False]
    values = {str(value): value for value in allowed}
    choices = [("", usual), *((key, describe_value(rule, value)) for key, value in values.items())]
    return forms.TypedChoiceField(choices=choices, coerce=values.get, empty_value=None, **shared)
