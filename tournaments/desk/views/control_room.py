"""The control room's page, and starting, pausing, announcing and cancelling from it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext
from django.views.decorators.http import require_POST

from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.roles import Role, roles_of
from tournaments.desk.forms.fields import DescribedRadios
from tournaments.disputes.opening import cancel_tournament
from tournaments.events.announcements import announce, take_down_announcement
from tournaments.events.cut import seat_given_up
from tournaments.events.entries import check_in, enter, real_cards_round_entry, withdraw
from tournaments.events.locking import require_not_over
from tournaments.events.models import Entry, RoundEntry, Tournament
from tournaments.events.models.act import Act
from tournaments.events.organiser_actions import start_now, why_not_start
from tournaments.events.pausing import pause, resume
from tournaments.events.seating import ready_entries
from tournaments.undo.striking_out import why_no_strike_out
from tournaments.undo.undoing import latest_act


def tournament_url(tournament: Tournament, page: str = "night") -> str:
    return reverse(f"admin:events_tournament_{page}", args=[tournament.pk])


def with_undo(message: str, act: Act | None, query: str = "") -> str:
    """A message that ends in a link to take the act back."""
    if act is None:
        return message
    url = reverse("admin:events_tournament_undo", args=[act.tournament_id, act.pk]) + query
    return format_html('<span>{} <a href="{}">{}</a></span>', message, url, pgettext("an act", "Undo"))


def report_done(
    request: HttpRequest, tournament: Tournament, message: str, act: Act | None = None
) -> HttpResponse:
    """Go back to the control room, and say what was done. With the `act`, offer to undo it."""
    messages.success(request, with_undo(message, act))
    return redirect(tournament_url(tournament))


def confirm_action(
    request: HttpRequest,
    tournament: Tournament,
    title: str,
    consequences: list[str],
    button: str,
    **more: Any,
) -> HttpResponse:
    """Show what an action will do, with the way back to the control room."""
    back = tournament_url(tournament)
    return confirmation_page(
        request, title=title, consequences=consequences, button=button, back=back, **more
    )


def control_room_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    feed, roles = "referee_night", roles_of(request.user)
    if Role.ORGANISER in roles:
        feed = "paying_organiser_night" if Role.TREASURER in roles else "organiser_night"
    context = {"tournament": tournament, "feed": feed, "roles": roles}
    return admin_page(request, "desk/control_room/page.html", tournament.name, **context)


def start_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if reason := why_not_start(tournament):
        messages.error(request, reason)
        return redirect(tournament_url(tournament))
    if is_confirmed(request):
        start_now(tournament, by=actor(request))
        # The control room shows that play is on. A message would go on saying so after the finish.
        return redirect(tournament_url(tournament))
    consequences = [_("The break ends, and the next round is seated.")]
    if tournament.is_scheduled:
        count = len(ready_entries(tournament))
        seated = ngettext("%(count)s player is seated.", "%(count)s players are seated.", count)
        consequences = [
            seated % {"count": count},
            _("The game, the format and the rules can then change only if you take back the start."),
        ]
        if season := tournament.expected_season:
            consequences.append(_("It counts in “%(season)s”.") % {"season": season})
        if tournament.check_in:
            consequences.append(_("Whoever has not checked in is left out and refunded."))
    title, figures = _("Start “%(name)s” now?") % {"name": tournament}, [tournament.round_number]
    return confirm_action(request, tournament, title, consequences, _("Start now"), figures=figures)


class LeavingForm(forms.Form):
    def __init__(self, request: HttpRequest, round_entry: RoundEntry) -> None:
        initial = {"left_early": "yes" if round_entry.left else "no"}
        super().__init__(request.POST if is_confirmed(request) else None, initial=initial)
        notes = {
            "no": _("Their chips count in full."),
            "yes": _("They get their result or the score for a missed round, whichever is lower."),
        }
        choices = [("no", _("They play it to the end")), ("yes", _("They leave it early"))]
        if round_entry.entry.status == Entry.Status.WITHDRAWN:
            choices.append(("stays", _("They stay in the tournament")))
            notes["stays"] = _("The withdrawal is taken back.")
        self.fields["left_early"] = forms.ChoiceField(
            label=_("Do they finish this round?"),
            choices=choices,
            widget=DescribedRadios(notes),
        )


def _report_withdrawal(request: HttpRequest, entry: Entry) -> HttpResponse:
    said = _("%(name)s has been withdrawn.") % {"name": entry.player.full_label}
    return report_done(request, entry.tournament, said, latest_act(entry, "withdrawal"))


def _withdraw_from_real_cards(request: HttpRequest, entry: Entry, round_entry: RoundEntry) -> HttpResponse:
    tournament, name = entry.tournament, {"name": entry.player.full_label}
    form = LeavingForm(request, round_entry)
    if form.is_valid():
        answer = form.cleaned_data["left_early"]
        withdraw(entry, by=actor(request), left_early=answer == "yes")
        if answer == "stays":
            enter(tournament, entry.player, by=actor(request))
            return report_done(request, tournament, _("%(name)s is back in.") % name)
        return _report_withdrawal(request, entry)
    consequences = [
        _("%(round)s: their chips are entered with the rest of their table's.")
        % {"round": round_entry.round},
        _("Each later round counts as missed."),
        *seat_given_up(tournament),
        *([_("Their buy-in is not refunded.")] if tournament.buy_in else []),
    ]
    title, button = _("Withdraw %(name)s?") % name, _("Withdraw the player")
    if entry.status == Entry.Status.WITHDRAWN:
        title, button = _("%(name)s has been withdrawn.") % name, _("Save")
    return _confirm_withdrawal(
        request, entry, title, consequences, button, form=form, figures=[round_entry.left]
    )


def _confirm_withdrawal(
    request: HttpRequest, entry: Entry, title: str, consequences: list[str], button: str, **more: Any
) -> HttpResponse:
    """For a player who has a chair and may never have come, the page offers a strike-out instead."""
    tournament = entry.tournament
    more["may_strike_out"] = entry.participant_id and not why_no_strike_out(tournament, entry)
    more |= {"template": "desk/control_room/withdraw.html", "entry": entry}
    return confirm_action(request, tournament, title, consequences, button, danger=True, **more)


def withdraw_page(request: HttpRequest, tournament: Tournament, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(tournament.entries, pk=entry_id)
    require_not_over(tournament)
    if round_entry := real_cards_round_entry(entry):
        return _withdraw_from_real_cards(request, entry, round_entry)
    name = {"name": entry.player.full_label}
    if is_confirmed(request):
        withdraw(entry, by=actor(request), left_early=request.POST.get("left_early") == "yes" or None)
        return _report_withdrawal(request, entry)
    if entry.participant_id is None:
        consequences = [_("They have not played yet, so any buy-in is refunded.")]
    else:
        consequences = tournament.format_rules.withdrawal_notes(own=False) + seat_given_up(tournament)
        consequences += [_("Their buy-in is not refunded.")] if tournament.buy_in else []
    title = _("Withdraw %(name)s?") % name
    return _confirm_withdrawal(request, entry, title, consequences, _("Withdraw the player"))


class CancelForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        help_text=gettext_lazy("It stays on record. You can leave it empty."),
        max_length=500,
        required=False,
    )


def cancel_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    require_not_over(tournament)
    form = CancelForm(request.POST if is_confirmed(request) else None)
    if form.is_valid():
        cancel_tournament(tournament, by=actor(request), **form.cleaned_data)
        return report_done(request, tournament, _("The tournament is cancelled."))
    consequences = [
        _("Any play stops at once, and nobody gets a place or points."),
        _("Every buy-in is refunded in full."),
        _("This cannot be undone."),
    ]
    title, button = _("Cancel “%(name)s”?") % {"name": tournament}, _("Cancel the tournament")
    return confirm_action(
        request, tournament, title, consequences, button, form=form, danger=True, figures=[tournament.status]
    )


@require_POST
def set_paused(
    request: HttpRequest, tournament: Tournament, table_id: int | None = None, *, paused: bool
) -> HttpResponse:
    table = None if table_id is None else get_object_or_404(tournament.tables, pk=table_id)
    (pause if paused else resume)(tournament, table=table, by=actor(request))
    return redirect(tournament_url(tournament))


@require_POST
def mark_present(request: HttpRequest, tournament: Tournament, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(tournament.entries, pk=entry_id)
    check_in(entry, present=request.POST.get("present") != "no", by=actor(request))
    return redirect(f"{tournament_url(tournament)}#entry-{entry.pk}")


@require_POST
def post_announcement(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    announce(tournament, request.POST.get("text", ""), by=actor(request))
    return report_done(request, tournament, _("The message is on every player's page and on the projector."))


@require_POST
def remove_announcement(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    take_down_announcement(tournament, by=actor(request))
    return redirect(tournament_url(tournament))
