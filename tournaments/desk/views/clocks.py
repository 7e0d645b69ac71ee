"""Adding time, ending a round early, and giving later rounds a start time."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.concurrent_edits import merge_changes
from league.players.admin_base import actor, is_confirmed
from league.refusals import Refused
from tournaments.desk.forms.fields import LocalTimeField
from tournaments.desk.views.control_room import (
    confirm_action,
    report_done,
    tournament_url,
)
from tournaments.events.cut import blank_round
from tournaments.events.locking import require_not_over
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import (
    MAX_MINUTES_ADDED,
    add_time,
    can_go_on_as_planned,
    end_round_after_this_hand,
    running_clock,
    why_no_more_time,
    why_not_end_round,
)
from tournaments.events.progress import is_ending
from tournaments.events.scheduling import set_round_time
from tournaments.undo.undoing import latest_act


class MinutesForm(forms.Form):
    minutes = forms.IntegerField(
        label=gettext_lazy("Minutes to add"), min_value=0, max_value=MAX_MINUTES_ADDED
    )


def add_time_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if reason := why_no_more_time(tournament):
        raise Refused(reason)
    as_planned = can_go_on_as_planned(tournament)
    form = MinutesForm(
        request.POST if is_confirmed(request) else None, initial={"minutes": 0 if as_planned else 5}
    )
    ending, timed = is_ending(tournament), running_clock(tournament)
    if not timed:
        form.fields["minutes"].widget = forms.HiddenInput()
    if form.is_valid():
        add_time(tournament, form.cleaned_data["minutes"], by=actor(request))
        return report_done(
            request, tournament, _("The round goes on.") if ending else _("The time is added.")
        )
    if tournament.break_ends_at or tournament.on_break:
        consequence = _("The break lasts longer.")
    elif as_planned:
        consequence = _("The round ends when it was going to, unless you add minutes.")
    elif tournament.level_ends_at:
        consequence = _("This level lasts longer. The later ones keep their length.")
    else:
        consequence = _("The round lasts longer at every table that is still playing.")
    consequences = [consequence, _("Added time cannot be taken away.")] if timed else []
    if timed == "level_ends_at":
        consequences = [consequence]
    if ending:
        consequences.insert(0, _("The order to end the round is taken back. Finished tables stay finished."))
    title = _("Let the round go on") if as_planned else _("Add time")
    return confirm_action(request, tournament, title, consequences, title, form=form)


def what_follows_round(tournament: Tournament) -> str:
    is_last = tournament.round_number >= tournament.last_round
    return _("This is the last round, so the tournament ends.") if is_last else _("Then the break begins.")


def end_round_page(request: HttpRequest, tournament: Tournament, number: int) -> HttpResponse:
    """The address names the round, so that a page left open cannot end the one after it."""
    if reason := why_not_end_round(tournament, number):
        messages.error(request, reason)
        return redirect(tournament_url(tournament))
    if is_confirmed(request):
        end_round_after_this_hand(tournament, number=number, by=actor(request))
        said = _("The round ends when the hands in play are over.")
        return report_done(request, tournament, said, latest_act(tournament, "end_round"))
    consequences = [
        _("Each table finishes the hand in play, which counts, and deals no other."),
        _("Tables may have played different numbers of hands."),
        what_follows_round(tournament),
        _("You can undo this until the next round starts or a prize is paid."),
    ]
    title = _("End round %(number)s after this hand?") % {"number": number}
    return confirm_action(request, tournament, title, consequences, _("End the round"), danger=True)


class RoundTimesForm(forms.Form):
    def __init__(self, request: HttpRequest, tournament: Tournament) -> None:
        super().__init__(request.POST if is_confirmed(request) else None)
        times = dict(tournament.rounds.values_list("number", "set_time"))
        for number in range(max(1, tournament.round_number) + 1, tournament.last_round + 1):
            label = str(blank_round(tournament, number))
            self.fields[str(number)] = LocalTimeField(label=label, initial=times.get(number), required=False)


def round_times_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    require_not_over(tournament)
    form = RoundTimesForm(request, tournament)
    if not form.fields:
        raise Refused(_("There is no later round to set a time for."))
    merge_changes(form)
    if form.is_valid():
        try:
            with transaction.atomic():
                for name in form.changed_data:
                    set_round_time(tournament, int(name), form.cleaned_data[name], by=actor(request))
        except Refused as refusal:
            form.add_error(name, refusal.message)
        else:
            return report_done(request, tournament, _("The start times are saved."))
    consequences = [
        _("A round with a time starts then, but never while a table is still playing."),
        _("A round with none starts after the break."),
    ]
    return confirm_action(request, tournament, _("Round start times"), consequences, _("Save"), form=form)
