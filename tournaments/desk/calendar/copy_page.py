from datetime import datetime, timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.players.role_admin import actor, admin_page
from league.refusals import Refused
from tournaments.desk.local_time import LocalTimeField
from tournaments.desk.night_page import managed, night_url
from tournaments.desk.tournament_form import SeasonField, season_value
from tournaments.events.copying import copy_tournament
from tournaments.events.models import Tournament
from tournaments.events.names import name_after_change, usual_name
from tournaments.events.seasons import choice_of, several_are_open

WEEK = timedelta(weeks=1)


class CopyForm(forms.Form):
    starts_at = LocalTimeField(label=gettext_lazy("start time"))
    name = forms.CharField(
        label=gettext_lazy("name"),
        max_length=120,
        required=False,
        help_text=gettext_lazy("Leave it empty to name it by the game and the day."),
    )


def week_on(tournament: Tournament) -> datetime:
    """The next time after it, and after now, that its weekday and hour come round on the club's clock."""
    start = timezone.localtime(tournament.starts_at)
    return start + WEEK * max(1, (timezone.now() - start) // WEEK + 1)


def copy_page(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(managed(), pk=pk)
    initial = {"starts_at": week_on(source), "season": season_value(choice_of(source))}
    if name_after_change(source, source.game, week_on(source)) == source.name:
        # A name that somebody chose goes to the copy.
        initial["name"] = source.name
    form = CopyForm(request.POST or None, initial=initial)
    form.fields["season"] = SeasonField(must_choose=several_are_open())
    if form.is_valid():
        starts_at = form.cleaned_data["starts_at"]
        name = form.cleaned_data["name"] or usual_name(source.game, starts_at)
        try:
            copy = copy_tournament(
                source, starts_at, name=name, season=form.cleaned_data["season"], by=actor(request)
            )
        except Refused as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("The copy is scheduled."))
            return redirect(night_url(copy))
    return admin_page(request, "desk/calendar/copy.html", _("Copy or repeat"), form=form, tournament=source)
