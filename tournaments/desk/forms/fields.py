"""The tournament form's own fields: lists, local times, and a game's presets and house rules."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _

from games.protocols import Game, HouseRule
from league.formatting import ungrouped
from tournaments.events.formats import FORMATS
from tournaments.events.models import Tournament
from tournaments.events.series.recurrence import YEARS, from_wall_clock


class LevelsField(forms.CharField):
    def __init__(self) -> None:
        help_text = _("Antes or smallest stakes, such as 10, 20, 50. Leave it empty for a usual rise.")
        super().__init__(label=_("levels"), help_text=help_text, required=False, max_length=1500)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        text = super().clean(self.prepare_value(value))
        # In “10,100” the comma parts two levels, but not in “1,000” or “500, 1,500”.
        if re.search(r"[\s;/]|,0", text):
            text = " ".join(map(ungrouped, re.split(r",?\s+|[;/]", text)))
        words = re.findall(r"[^\s,]+", text)
        if not all(word.isascii() and word.isdigit() for word in words):
            raise forms.ValidationError(_("Levels are whole numbers that never fall, such as 10, 20, 50."))
        return [int(word) for word in words]


class SelectsInOrder(forms.MultiWidget):
    def decompress(self, value: Any) -> list[Any]:
        return []


class TieBreaksField(forms.MultiValueField):
    """One drop-down for each tie-break there is, since their order matters."""

    def __init__(self) -> None:
        choices = [("", "—"), *Tournament.TieBreak.choices]
        labels = [_("Tie-break %(number)s") % {"number": number} for number in range(1, len(choices))]
        super().__init__(
            [forms.ChoiceField(choices=choices, required=False) for _label in labels],
            widget=SelectsInOrder([forms.Select({"aria-label": label}, choices) for label in labels]),
            label=_("tie-breaks"),
            help_text=_("Tried in this order. With none, equal scores share a place."),
            required=False,
        )

    def compress(self, data_list: list[str]) -> list[str]:
        return [name for name in data_list if name]


class LocalTimeField(forms.DateTimeField):
    """A time that occurs twice is the first, and one that is skipped moves on by the gap.

    Django's own field refuses both.
    """

    def __init__(self, **kwargs: Any) -> None:
        picker = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
        super().__init__(**{"widget": picker, **kwargs})

    def to_python(self, value: Any) -> datetime | None:
        if value in self.empty_values:
            return None
        try:
            moment = value if isinstance(value, datetime) else parse_datetime(value.strip())
        except ValueError:
            moment = None
        if moment is None or moment.year not in YEARS:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        if timezone.is_naive(moment):
            return from_wall_clock(moment, timezone.get_current_timezone())
        return moment.astimezone(UTC)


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
    needs = {name: format.required_rules(game).items() for name, format in FORMATS.items()}
    suits = {
        preset.name: " ".join(
            name for name, rules in needs.items() if rules and rules <= preset.rules.items()
        )
        for preset in game.presets
    }
    if game.prize_preset:
        suits[game.prize_preset] = f"{suits[game.prize_preset]} prizes".strip()
    return forms.ChoiceField(
        label=_("set of rules"),
        required=False,
        initial=(for_prizes and game.prize_preset) or game.presets[0].name,
        choices=[(preset.name, _(preset.label)) for preset in game.presets],
        widget=DescribedRadios(
            {preset.name: _(preset.help) for preset in game.presets},
            suits,
        ),
    )
