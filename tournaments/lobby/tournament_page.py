"""A tournament's public pages: standings and seating."""

from typing import Any

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tournaments.events.models import Entry, Tournament
from tournaments.events.progress import progress
from tournaments.events.standings import standings
from tournaments.lobby.listing import listed
from tournaments.lobby.round_seating import seating_by_round, still_seated
from tournaments.tables.models import Seat

CARD_LEADERS = 3
PLAIN_REASONS = ("score", "stack", "out_order")
"""The line under the standings says these once, so no row repeats them."""


def head_context(tournament_id: int) -> dict[str, Any]:
    return progress(listed().select_related("season").get(pk=tournament_id))


def card_context(tournament_id: int) -> dict[str, Any]:
    context = head_context(tournament_id)
    rows = standings(context["tournament"])
    # Until the first hand ends, everyone shares first place and nobody leads.
    leaders = rows[:CARD_LEADERS] if any(row.place != 1 for row in rows) else []
    return {**context, "leaders": leaders}


def standings_context(tournament_id: int) -> dict[str, Any]:
    tournament = listed().get(pk=tournament_id)
    rounds = list(tournament.rounds.exclude(started_at=None))
    seats = Prefetch("seats", Seat.objects.select_related("sitter__player").order_by("position"))
    in_play = rounds and rounds[-1].is_open
    rows = standings(tournament)
    still_in = (
        [row.score for row in rows if row.entry.is_active] if tournament.is_knockout and in_play else []
    )
    unseated = tournament.entries.filter(sitter=None).select_related("player").in_order()
    return {
        "tournament": tournament,
        "rows": rows,
        "plain_reasons": PLAIN_REASONS,
        "tie_breaks": [Tournament.TieBreak(name).label for name in tournament.tie_breaks],
        "still_in": still_in,
        "average_stack": sum(still_in) // max(len(still_in), 1),
        "rounds": [] if tournament.is_knockout else [round for round in rounds if not round.is_final],
        "has_final": any(round.is_final for round in rounds),
        "tables": rounds[-1].tables.defer("record").order_by("number").prefetch_related(seats)
        if in_play
        else [],
        "entered": unseated.active(),
        "waiting": unseated.filter(status=Entry.Status.WAITING),
    }


def seating_context(tournament_id: int) -> dict[str, Any]:
    tournament = listed().get(pk=tournament_id)
    rounds = seating_by_round(tournament)
    if tournament.is_knockout:
        rounds = [still_seated(tournament, seated) for seated in rounds]
    return {"tournament": tournament, "rounds": rounds}


def standings_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "lobby/tournament.html", {"tournament": get_object_or_404(listed(), pk=pk)})


def seating_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "lobby/seating.html", {"tournament": get_object_or_404(listed(), pk=pk)})
