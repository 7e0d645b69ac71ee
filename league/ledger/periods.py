"""A span of the club's days, and the form that asks for one."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


@dataclass(frozen=True)
class Period:
    """Both days are included, and either may be left open."""

    since: date | None = None
    until: date | None = None

    def before(self, field: str) -> Q:
        return Q((f"{field}__lt", _midnight(self.since))) if self.since else Q(pk__in=[])

    def within(self, field: str) -> Q:
        since = Q((f"{field}__gte", _midnight(self.since))) if self.since else Q()
        return since & (Q((f"{field}__lt", _midnight(self.until + timedelta(days=1)))) if self.until else Q())


def _day(label: Any) -> forms.DateField:
    limits = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, required=False, validators=limits, widget=widget)


class PeriodForm(forms.Form):
    since = _day(pgettext_lazy("period", "From"))
    until = _day(pgettext_lazy("period", "To"))

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", _("The last day comes before the first."))

    def period(self) -> Period:
        """All time, if the form is not valid."""
        return Period(self.cleaned_data["since"], self.cleaned_data["until"]) if self.is_valid() else Period()
