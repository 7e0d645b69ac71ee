"""Checking players in. One search box finds an entry or a member, or takes a newcomer's name."""

from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from league.formatting import whole_number
from league.hooks import Link
from league.players.admin_base import actor, admin_page, outside_transaction
from league.players.models import Player
from league.players.roles import Role, has_role
from league.refusals import Refused
from tournaments.desk.views.control_room import tournament_url, with_undo
from tournaments.events.entries import check_in
from tournaments.events.guests import GuestDetails, enter_guest
from tournaments.events.latecomers import without_a_chair
from tournaments.events.locking import open_round, require_not_over
from tournaments.events.models import Entry, Tournament
from tournaments.events.walk_in import AmbiguousName, walk_in
from tournaments.tables.models import Seat
from tournaments.undo.undoing import latest_act


def check_in_list_context(tournament_id: int) -> dict[str, Any]:
    tournament = Tournament.objects.listed().get(pk=tournament_id)
    listed = tournament.entries.current().select_related("player", "participant__seat__table")
    entries = list(listed.defer("participant__seat__table__record").order_by("player__name_key", "pk"))
    here = sum(entry.checked_in or entry.participant_id is not None for entry in entries)
    return {"tournament": tournament, "entries": entries, "here": here}


@outside_transaction
def check_in_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    require_not_over(tournament)
    problem, way_out, question = "", None, None
    if request.method == "POST":
        try:
            _handle_post(request, tournament)
            return redirect(tournament_url(tournament, "check_in"))
        except AmbiguousName as refusal:
            question = refusal
        except Refused as refusal:
            problem, way_out = refusal.message, _link_for_refusal(refusal, request)
    # Read this before the lists: any member who is missing from them then has a higher id.
    newest = Player.objects.aggregate(newest=Max("pk", default=0))["newest"]
    entered = tournament.entries.current().values("player_id")
    others = Player.objects.active().exclude(pk__in=entered).order_by("name_key", "pk")
    rows = others.values_list("pk", "search_key", "full_label", "nickname")
    context = {
        "others": [(str(pk), *names) for pk, *names in rows],
        "newest": newest,
        "problem": problem,
        "way_out": way_out,
        "question": question,
        "typed": request.POST.get("name", ""),
    }
    return admin_page(request, "desk/check_in/page.html", _("Check-in"), tournament=tournament, **context)


def _link_for_refusal(refusal: Refused, request: HttpRequest) -> Link | None:
    if refusal.code == "too_few_welcome_chips":
        return Link(_("Club settings"), reverse("admin:players_club_changelist"))
    if refusal.code == "not_enough_chips" and has_role(actor(request), Role.TREASURER):
        return Link(_("Balances"), reverse("treasury:balances"))
    return None


def _member(number: str) -> Player:
    if member := Player.objects.people().filter(pk=whole_number(number)).first():
        return member
    raise Refused(_("Choose a member from the list."))


def _handle_post(request: HttpRequest, tournament: Tournament) -> None:
    sent, by = request.POST, actor(request)
    if "absent" in sent:
        check_in(get_object_or_404(tournament.entries, player=_member(sent["absent"])), present=False, by=by)
        return
    who = _member(sent["player"]) if "player" in sent else sent.get("name", "")
    if "guest" in sent:
        who = enter_guest(tournament, GuestDetails(sent.get("name", "")), by=by).player
    newest = int(sent["newest"][:18]) if sent.get("newest", "").isdecimal() else None
    here = set(tournament.entries.current().filter(checked_in=True).values_list("pk", flat=True))
    entry = walk_in(tournament, who, by=by, is_new="new" in sent, newest_seen=newest)
    if entry.pk in here:
        messages.info(request, _("%(name)s was already checked in.") % {"name": entry.player.full_label})
    said = _describe_seat(entry)
    if without_a_chair(entry.tournament, open_round(entry.tournament)).filter(pk=entry.pk).exists():
        seat = reverse("admin:events_tournament_seat_latecomer", args=[entry.tournament_id, entry.pk])
        said = format_html('{} <a href="{}">{}</a>', said, seat, _("Seat now"))
    if not entry.player.logins.exists():
        card = reverse("admin:players_player_card", args=[entry.player_id])
        said = format_html('{} <a href="{}">{}</a>', said, card, _("Show their sign-in code"))
    if entry.pk not in here:
        said = with_undo(said, latest_act(entry, "check_in"), "?from=check-in")
    messages.add_message(request, messages.SUCCESS if entry.is_active else messages.WARNING, said)


def _describe_seat(entry: Entry) -> str:
    values: dict[str, object] = {"name": entry.player.full_label}
    if seat := Seat.objects.filter(participant__entry=entry, table__closed=False).first():
        values |= {"table": seat.table.number, "seat": seat.position + 1}
        return _("%(name)s: table %(table)s, seat %(seat)s.") % values
    if entry.status == Entry.Status.WAITING:
        return _("%(name)s: checked in, and on the waiting list.") % values
    if entry.tournament.is_running:
        return _("%(name)s: entered, and will be seated in the next round or when a chair is free.") % values
    return _("%(name)s: entered and checked in.") % values
