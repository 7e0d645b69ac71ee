"""Form fields for the settings that are stored as lists."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from league.figures import ungrouped
from tournaments.events.models import Tournament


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
