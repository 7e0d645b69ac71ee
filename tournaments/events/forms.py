"""The form for a guest, which the sign-up page and the desk share."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from league.players.members import DETAILS
from league.players.models import Player
from league.sheets.reading import MAX_TEAM_LENGTH
from tournaments.events.guests import GuestDetails
from tournaments.events.models import Tournament


class GuestForm(forms.ModelForm):
    club = forms.CharField(
        label=_("Home club"),
        required=False,
        max_length=MAX_TEAM_LENGTH,
        widget=forms.TextInput({"list": "home-clubs", "autocomplete": "off"}),
        help_text=_("Players of one club are seated apart where that is possible."),
    )
    field_order = ["name", "club"]

    class Meta:
        model = Player
        fields = DETAILS
        help_texts = {"phone": _("Only staff see an e-mail or a phone. Neither is needed.")}
        widgets = {"phone": forms.TextInput({"type": "tel"})}

    def __init__(self, tournament: Tournament, data: QueryDict | None) -> None:
        super().__init__(data)
        self.tournament = tournament

    def clubs(self) -> list[str]:
        """Those of the guests so far, to offer, so that one club is spelt one way."""
        entries = self.tournament.entries.current().filter(player__is_event_guest=True).exclude(team=None)
        return sorted(set(entries.values_list("team__name", flat=True)))

    def details(self) -> GuestDetails:
        return GuestDetails(**{name: self.cleaned_data[name] for name in GuestDetails._fields})
