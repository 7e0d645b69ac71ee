"""Scheduling a tournament, changing it, and entering its players."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.concurrent_edits import merge_changes
from league.ledger.accounts import club_balance_subquery
from league.players.admin_base import actor, admin_page
from league.players.models import Player
from league.refusals import Refused
from tournaments.desk.forms.tournament import TournamentForm
from tournaments.desk.views.control_room import report_done, tournament_url
from tournaments.events.buy_in import BuyInNotPreviewed, who_cannot_pay
from tournaments.events.divisions import outsiders
from tournaments.events.entries import enter_all, has_room, why_entry_is_closed, why_no_return
from tournaments.events.locking import require_not_over
from tournaments.events.models import Entry, Tournament
from tournaments.events.pool import chips_lacking
from tournaments.events.scheduling import reschedule, schedule
from tournaments.events.validation import BadSettings


def settings_page(request: HttpRequest, tournament: Tournament | None = None) -> HttpResponse:
    form = TournamentForm(request.POST if request.method == "POST" else None, tournament=tournament)
    if tournament:
        require_not_over(tournament)
        merge_changes(form)
    preview = {}
    if form.is_valid():
        try:
            saved = _save(request, form, tournament)
            warn_of_ignored_settings(request, form)
            return saved
        except BuyInNotPreviewed as unseen:
            change = unseen.change
            preview = {"change": change, "cannot_pay": who_cannot_pay(change) if change.cannot_pay else ""}
        except BadSettings as refusal:
            form.show_problems(refusal.problems)
        except Refused as refusal:
            form.add_error(None, refusal.message)
    title = _("Settings") if tournament else _("Schedule a tournament")
    return admin_page(
        request, "desk/tournament_form.html", title, form=form, tournament=tournament, **preview
    )


def warn_of_ignored_settings(request: HttpRequest, form: TournamentForm) -> None:
    if form.ignored:
        said = _("These do not apply to the chosen game and format, and were left out: %(labels)s.")
        messages.warning(request, said % {"labels": "; ".join(form.ignored)})


def _save(request: HttpRequest, form: TournamentForm, tournament: Tournament | None) -> HttpResponse:
    if tournament:
        reschedule(
            tournament, by=actor(request), previewed=request.POST.get("previewed", ""), **form.settings()
        )
        return report_done(request, tournament, _("The settings are saved."))
    tournament = schedule(by=actor(request), **form.settings())
    messages.success(request, _("“%(name)s” is scheduled. Now enter its players.") % {"name": tournament})
    return redirect(tournament_url(tournament, "enter"))


def _not_entered(tournament: Tournament) -> QuerySet[Player]:
    taken = Q(status__in=[*Entry.CURRENT, Entry.Status.OUT]) | Q(disqualified=True)
    withdrawn = tournament.entries.filter(status=Entry.Status.WITHDRAWN)
    taken |= Q(pk__in=[entry.pk for entry in withdrawn if why_no_return(tournament, entry)])
    players = Player.objects.active().exclude(pk__in=tournament.entries.filter(taken).values("player_id"))
    return players.order_by("name_key", "pk")


def _short(tournament: Tournament, players: QuerySet[Player]) -> set[int]:
    """Who cannot pay. Nobody pays to join the waiting list, or to come back."""
    if not tournament.buy_in or not has_room(tournament):
        return set()
    new = players.exclude(pk__in=tournament.entries.exclude(participant=None).values("player_id"))
    balances = new.values_list("pk", club_balance_subquery())
    return {pk for pk, balance in balances if chips_lacking(tournament, balance)}


def enter_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if reason := why_entry_is_closed(tournament, at_desk=True):
        raise Refused(reason)
    # The page's script joins the ticks into one field.
    ticked = set(",".join(request.POST.getlist("players")).replace(",", " ").split())
    problem = ""
    if request.method == "POST":
        try:
            _report(request, enter_all(tournament, _members(ticked), by=actor(request)))
            return redirect(tournament_url(tournament))
        except Refused as refusal:
            problem = refusal.message + " " + _("Nobody was entered.")
    players = _not_entered(tournament)
    context = {"players": players, "short": _short(tournament, players), "ticked": ticked, "problem": problem}
    context["outsiders"] = outsiders(tournament, players.values_list("pk", flat=True))
    return admin_page(
        request, "desk/enter_players.html", _("Enter players"), tournament=tournament, **context
    )


def _members(ticked: set[str]) -> list[Player]:
    if not ticked:
        raise Refused(_("Tick at least one player."))
    members = [player for player in Player.objects.active() if str(player.pk) in ticked]
    if len(members) < len(ticked):
        raise Refused(_("One of these is no longer a member. Check the list and try again."))
    return members


def _report(request: HttpRequest, entries: list[Entry]) -> None:
    waiting = sum(entry.status == Entry.Status.WAITING for entry in entries)
    if count := len(entries) - waiting:
        said = ngettext("%(count)s player was entered.", "%(count)s players were entered.", count)
        messages.success(request, said % {"count": count})
    if others := outsiders(entries[0].tournament, [entry.player_id for entry in entries]):
        said = _("Entered from other divisions, and so without season points: %(count)s.")
        messages.warning(request, said % {"count": len(others)})
    if waiting:
        said = ngettext(
            "The tournament is full, so %(count)s player is on the waiting list.",
            "The tournament is full, so %(count)s players are on the waiting list.",
            waiting,
        )
        messages.warning(request, said % {"count": waiting})
