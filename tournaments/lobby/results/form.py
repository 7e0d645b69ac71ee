from typing import Any

from django import forms
from django.utils.translation import gettext as _

from league.ledger.posting import MAX_AMOUNT
from tournaments.events.models import Sitting
from tournaments.events.real_cards import LONGEST_REASON
from tournaments.events.result_sheets import Sheet


class ChipsField(forms.IntegerField):
    """A text box, which neither a scroll wheel nor a space between thousands can spoil."""

    def __init__(self, **kwargs: Any) -> None:
        box = forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "data-chips": ""})
        wrong = dict.fromkeys(("invalid", "min_value", "max_value"), _("Chips are whole numbers, from 0 up."))
        super().__init__(min_value=0, max_value=MAX_AMOUNT, widget=box, error_messages=wrong, **kwargs)

    def to_python(self, value: Any) -> int | None:
        digits = "".join(str(value or "").split())
        # Django would read "1.000" as one chip.
        if digits and not digits.isdecimal():
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return super().to_python(digits)


class ResultForm(forms.Form):
    replaces = forms.IntegerField(required=False)

    def __init__(self, data: Any, sheet: Sheet, *, is_staff: bool) -> None:
        super().__init__(data)
        self.sittings = {f"chips-{line.sitting.entry_id}": line.sitting for line in sheet.lines}
        for name, (sitting, chips) in zip(self.sittings, sheet.lines, strict=True):
            player = sitting.entry.player
            self.fields[name] = ChipsField(
                label=player.full_label if is_staff else player.label, initial=chips
            )
        if is_staff:
            self.fields["reason"] = forms.CharField(
                label=_("To accept the difference, say why"), required=False, max_length=LONGEST_REASON
            )

    def seats(self) -> list[tuple[Sitting, forms.BoundField]]:
        return [(sitting, self[name]) for name, sitting in self.sittings.items()]

    def chips(self) -> dict[int, int]:
        return {sitting.entry_id: self.cleaned_data[name] for name, sitting in self.sittings.items()}
