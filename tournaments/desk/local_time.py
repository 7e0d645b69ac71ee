"""A date and time typed in the club's time zone."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from tournaments.events.local_time import YEARS, from_wall_clock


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
