"""The question of which division a night belongs to. A club without divisions is never asked."""

from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext as _

from league.seasons.models import Division, Season


def offer_divisions(form: forms.BaseForm, seasons: Iterable[Season]) -> None:
    """Give the form a `division` field with those of the seasons, or take it away if they have none."""
    names: dict[int, dict[str, None]] = {}
    for division in Division.objects.filter(season__in=seasons):
        names.setdefault(division.number, {})[division.name] = None
    if not names:
        form.fields.pop("division", None)
        return
    form.fields["division"] = forms.TypedChoiceField(
        label=_("division"),
        choices=[
            ("", _("All divisions")),
            *((number, " / ".join(names[number])) for number in sorted(names)),
        ],
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("A division's own night gives season points only to that division's players."),
    )
