"""The form fields that a game describes for itself: its presets and its house rules."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from games.contract import Game, HouseRule, RuleValue
from league.figures import ChipsField
from tournaments.events.rule_words import value_in_words


class DescribedRadios(forms.RadioSelect):
    """Choices as cards, each with a sentence and with data for the page's script."""

    template_name = "desk/widgets/described_radios.html"

    def __init__(self, notes: Mapping[str, str], data: Mapping[str, object] | None = None) -> None:
        super().__init__()
        self.notes, self.data = notes, data or {}

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        return option | {"note": self.notes.get(value, ""), "data": self.data.get(value, "")}


def preset_name(game: Game) -> str:
    return f"{game.name}_preset"


def rule_name(game: Game, rule: HouseRule) -> str:
    return f"{game.name}_rule_{rule.name}"


def preset_field(game: Game, *, for_prizes: bool) -> forms.Field:
    """Each choice tells the page's script when it is the one to offer."""
    suits = {p.name: "knockout" for p in game.presets if game.knockout_rules.items() <= p.rules.items()}
    if game.prize_preset:
        suits[game.prize_preset] = f"{suits.get(game.prize_preset, '')} prizes".strip()
    return forms.ChoiceField(
        label=_("preset"),
        required=False,
        initial=(for_prizes and game.prize_preset) or game.presets[0].name,
        choices=[(preset.name, _(preset.label)) for preset in game.presets],
        widget=DescribedRadios(
            {preset.name: _(preset.help) for preset in game.presets},
            suits,
        ),
    )


def rule_field(game: Game, rule: HouseRule) -> forms.Field:
    """Left empty, it follows whichever preset is chosen, so choosing another can never be undone by it."""
    given = {value_in_words(rule, preset.rules.get(rule.name, rule.default)) for preset in game.presets}
    usual = _("Usual: %(value)s") % {"value": given.pop()} if len(given) == 1 else _("As in the preset")
    shared: dict[str, Any] = {"label": _(rule.label), "help_text": _(rule.help), "required": False}
    if not rule.choices and not isinstance(rule.default, bool):
        field = ChipsField(min_value=rule.least, max_value=rule.most, **shared)
        field.widget.attrs["placeholder"] = usual
        return field
    allowed: list[RuleValue] = [value for value, _label in rule.choices] or [True, False]
    values = {str(value): value for value in allowed}
    choices = [("", usual), *((key, value_in_words(rule, value)) for key, value in values.items())]
    return forms.TypedChoiceField(choices=choices, coerce=values.get, empty_value=None, **shared)
