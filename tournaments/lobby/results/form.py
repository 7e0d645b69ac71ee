from typing import Any

from django import forms
from django.utils.translation import gettext as _

from tournaments.events.models import Sitting
from tournaments.events.real_cards import LONGEST_REASON
from tournaments.events.result_sheets import CountedChipsField, Sheet


class ResultForm(forms.Form):
    replaces = forms.IntegerField(required=False)

    def __init__(self, data: Any, sheet: Sheet, *, is_staff: bool) -> None:
        super().__init__(data)
        self.sittings = {f"chips-{line.sitting.entry_id}": line.sitting for line in sheet.lines}
        for name, (sitting, chips) in zip(self.sittings, sheet.lines, strict=True):
            player = sitting.entry.player
            self.fields[name] = CountedChipsField(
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
