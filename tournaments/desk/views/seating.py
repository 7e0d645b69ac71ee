"""The seating plan with its repeats, where the organiser keeps pairs apart and swaps seats."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from league.players.admin_base import actor, admin_page, outside_transaction
from league.refusals import Refused
from tournaments.desk.views.control_room import tournament_url
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.seat_changes import (
    coming_rounds,
    fingerprint,
    fix_plan,
    keep_apart,
    swap_seats,
    why_no_plan,
)
from tournaments.events.seating import played_rounds
from tournaments.planning.meetings import count_meetings

MAX_PAIRS_LISTED = 30


def plan_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    in_order = tournament.entries.select_related("player").order_by("player__name_key", "pk")
    entries = {entry.pk: entry for entry in in_order}
    rounds = coming_rounds(tournament)
    met = count_meetings([*played_rounds(tournament), *(round.seating for round in rounds)])
    repeated = [(entries[a], entries[b], times) for (a, b), times in met.repeated_pairs.items()]
    return admin_page(
        request,
        "desk/control_room/plan.html",
        _("Seating plan"),
        tournament=tournament,
        why_no_plan=why_no_plan(tournament),
        is_fixed=bool(rounds and rounds[0].pk),
        rounds=[_round_context(round, entries) for round in rounds],
        met=met,
        repeated=repeated[:MAX_PAIRS_LISTED],
        more_repeated=len(repeated[MAX_PAIRS_LISTED:]),
        apart=_pairs_apart(tournament, rounds, entries),
        active=[entry for entry in entries.values() if entry.is_active],
    )


def _round_context(round: Round, entries: dict[int, Entry]) -> dict[str, Any]:
    tables = [[entries[pk] for pk in table] for table in round.seating]
    return {
        "round": round,
        "tables": tables,
        "byes": [entries[pk] for pk in round.byes],
        "seen": fingerprint(round),
    }


def _pairs_apart(
    tournament: Tournament, rounds: list[Round], entries: dict[int, Entry]
) -> list[tuple[Entry, Entry, int]]:
    """The pairs to keep apart, each with the number of coming rounds in which they still share a table."""
    pairs = list(tournament.kept_apart.order_by("pk").values_list("first_id", "second_id"))
    together: Counter[tuple[int, int]] = Counter()
    for round in rounds:
        table_of = {pk: number for number, table in enumerate(round.seating) for pk in table}
        together.update((a, b) for a, b in pairs if a in table_of and table_of[a] == table_of.get(b))
    return [(entries[a], entries[b], together[a, b]) for a, b in pairs]


def _chosen_pair(request: HttpRequest, tournament: Tournament) -> tuple[Entry, Entry]:
    ticked = set(request.POST.getlist("entry"))
    chosen = [entry for entry in tournament.entries.all() if str(entry.pk) in ticked]
    if len(chosen) != 2:
        raise Refused(_("Choose exactly two players."))
    return chosen[0], chosen[1]


@outside_transaction
@require_POST
def fix_seating(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    fix_plan(tournament, by=actor(request))
    return redirect(tournament_url(tournament, "plan"))


@outside_transaction
@require_POST
def swap_players(request: HttpRequest, tournament: Tournament, number: int) -> HttpResponse:
    first, second = _chosen_pair(request, tournament)
    swap_seats(tournament, number, first.pk, second.pk, seen=request.POST.get("seen", ""), by=actor(request))
    names = {"first": first.player.full_label, "second": second.player.full_label}
    messages.success(request, _("%(first)s and %(second)s have changed places.") % names)
    return redirect(tournament_url(tournament, "plan"))


@outside_transaction
@require_POST
def set_pair_apart(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    keep_apart(*_chosen_pair(request, tournament), apart="together" not in request.POST, by=actor(request))
    messages.success(request, _("The rounds to come are planned anew."))
    return redirect(tournament_url(tournament, "plan"))
