"""The forms for a season's divisions, for the nights that belong to them, and for closing it."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import map_reduce, rstrip

from league.desk.admin.seasons import DayInput
from league.seasons.divisions.editing import DIVISION_FIELDS
from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.next_season import next_name, possible_successors
from league.seasons.divisions.zones import DivisionMove
from league.seasons.models import MAX_DIVISIONS, Division, Night, Season, check_year
from tournaments.payouts.season_closing import NEW_SEASON, Successor

USUAL_MOVES = 2
SHOWN_AT_EACH_END = 30
"""Of a long division, so that the form stays within Django's limit on a request's fields."""
NO_SEASON = "none"


class DivisionsForm(forms.Form):
    """A row for each division, and spare ones. Rows without a name at the end are no divisions."""

    def __init__(self, data: Any, season: Season) -> None:
        super().__init__(data)
        stored = list(season.divisions.all())
        spare = [Division(going_up=USUAL_MOVES, going_down=USUAL_MOVES)] * (1 if stored else 3)
        self.numbers = range(1, min(len(stored + spare), MAX_DIVISIONS) + 1)
        for number, division in zip(self.numbers, stored + spare, strict=False):
            for name, field in forms.fields_for_model(Division, DIVISION_FIELDS).items():
                field.required, field.initial = False, getattr(division, name)
                if (name, number) == ("going_down", len(stored)):
                    # For when a division is added below it.
                    field.initial = USUAL_MOVES
                if (name, number) not in (("going_up", 1), ("going_down", self.numbers[-1])):
                    self.fields[f"{name}_{number}"] = field

    def rows(self) -> list[list[forms.BoundField]]:
        names = ([f"{name}_{number}" for name in DIVISION_FIELDS] for number in self.numbers)
        return [[self[name] for name in row if name in self.fields] for row in names]

    def divisions(self) -> list[Division]:
        typed = self.cleaned_data
        rows = (
            Division(
                name=typed[f"name_{number}"],
                going_up=typed.get(f"going_up_{number}") or 0,
                going_down=typed.get(f"going_down_{number}") or 0,
                prize_share=typed[f"prize_share_{number}"],
            )
            for number in self.numbers
        )
        return list(rstrip(rows, lambda division: not division.name))


class NightsForm(forms.Form):
    def __init__(self, data: Any, lineup: Lineup, nights: Iterable[Night]) -> None:
        super().__init__(data)
        self.nights = {f"night_{night.pk}": night for night in nights}
        if data is not None:
            # A night that ended while the page was open is not on it, and must not be read as "all".
            self.nights = {name: night for name, night in self.nights.items() if name in data}
        for name, night in self.nights.items():
            self.fields[name] = forms.TypedChoiceField(
                label=night.name,
                choices=[("", _("All divisions")), *lineup.divisions.items()],
                initial=night.division if lineup.division(night.division) else None,
                coerce=int,
                empty_value=None,
                required=False,
            )

    def rows(self) -> list[tuple[Night, forms.BoundField]]:
        return [(night, self[name]) for name, night in self.nights.items()]


class ClosingForm(forms.Form):
    def __init__(self, data: Any, season: Season, moves: Sequence[DivisionMove]) -> None:
        super().__init__(data)
        self.season = season
        self.by_division = map_reduce(moves, lambda move: move.origin, reducefunc=_near_the_lines)
        divisions = list(season.divisions.all())
        for own in self.by_division.values():
            for move in own:
                if not move.line.player.retired:
                    self.fields[f"player_{move.line.player_id}"] = _target_field(move, divisions)
        self.is_cut_short = sum(map(len, self.by_division.values())) < len(moves)
        self.successors: dict[str, Successor] = {}
        if season.next_season_id is None:
            self._ask_about_the_next()

    def _ask_about_the_next(self) -> None:
        prepared = {str(one.pk): one for one in possible_successors(self.season)}
        self.successors.update({NEW_SEASON: NEW_SEASON, **prepared, NO_SEASON: None})
        labels = {NEW_SEASON: _("A new season with the same rules"), NO_SEASON: _("None: this is the last")}
        self.fields["into"] = forms.ChoiceField(
            label=_("Next season"),
            choices=[(key, labels.get(key) or str(one)) for key, one in self.successors.items()],
            initial=NEW_SEASON,
        )
        self.fields["name"] = forms.CharField(
            label=_("The new season's name"), max_length=100, required=False, initial=next_name(self.season)
        )
        self.fields["starts_on"] = forms.DateField(
            label=_("first day"),
            widget=DayInput,
            required=False,
            initial=max(timezone.localdate(), self.season.starts_on),
            validators=[check_year],
        )

    def next_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("into", "name", "starts_on") if name in self.fields]

    def tables(self) -> list[tuple[Division, list[tuple[DivisionMove, forms.BoundField | None]]]]:
        fields = {field.name: field for field in self}
        return [
            (division, [(move, fields.get(f"player_{move.line.player_id}")) for move in own])
            for division, own in self.by_division.items()
        ]

    def arguments(self) -> dict[str, Any]:
        """What to pass to `close_with_moves`."""
        typed = self.cleaned_data
        chosen = {name: number for name, number in typed.items() if name.startswith("player_") and number}
        return {
            "changes": {int(name.removeprefix("player_")): number for name, number in chosen.items()},
            "into": self.successors.get(typed.get("into", "")),
            "name": typed.get("name", ""),
            "starts_on": typed.get("starts_on"),
        }


def _near_the_lines(moves: list[DivisionMove]) -> list[DivisionMove]:
    middle = range(SHOWN_AT_EACH_END, len(moves) - SHOWN_AT_EACH_END)
    return [move for position, move in enumerate(moves) if position not in middle or move.zone or move.reason]


def _target_field(move: DivisionMove, divisions: Sequence[Division]) -> forms.Field:
    def label(division: Division) -> str:
        if division == move.origin:
            return _("Stays")
        return f"{'↑' if division.number < move.origin.number else '↓'} {division}"

    return forms.TypedChoiceField(
        choices=[(division.number, label(division)) for division in divisions],
        initial=move.target.number,
        coerce=int,
        required=False,
        widget=forms.Select({"aria-label": f"{_('Next season')}: {move.line.player.full_label}"}),
    )
