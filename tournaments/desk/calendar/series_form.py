"""The tournament's form, with the rule of a series above it."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _

from tournaments.desk.tournament_form import TournamentForm
from tournaments.events.models import Series, Tournament

RULE_FIELDS = ("repeat", "last_day", "weeks_ahead")


class SeriesForm(TournamentForm):
    """`like` is an unsaved night to start from."""

    def __init__(self, data: Any, *, like: Tournament | None, series: Series | None) -> None:
        super().__init__(data, tournament=like)
        self.fields.update(forms.fields_for_model(Series, ["name", *RULE_FIELDS]))
        self.fields["last_day"].widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
        self.fields["name"].help_text = _("Each night gets this name and its date.")
        self.fields["starts_at"].label = _("first night")
        self.fields["season"].required = self.asks_season and series is None
        if series:
            self.initial.update({name: getattr(series, name) for name in RULE_FIELDS})
            self.initial["starts_at"] = datetime.combine(series.first_day, series.time)

    def rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in RULE_FIELDS]

    def arguments(self) -> dict[str, Any]:
        """What to pass to `start_series` or `change_series`."""
        typed = self.cleaned_data
        # As typed: were the first night in the hour that the clocks skip, every night would move by the gap.
        first = parse_datetime(self.data["starts_at"].strip()) or typed["starts_at"]
        rule = {name: typed[name] for name in ("name", *RULE_FIELDS)}
        return rule | {
            "first_day": first.date(),
            "time": first.time(),
            "settings": self.settings(),
        }
