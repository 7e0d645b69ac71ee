"""A tournament's public pages: standings and seating."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _

from tournaments.events.advancing import next_start
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.pool import pool_of
from tournaments.events.standings import standings
from tournaments.lobby.listing import listed
from tournaments.lobby.round_seating import seating_by_round
from tournaments.tables.models import Seat

CARD_LEADERS = 3
COUNTDOWN_SECONDS = 3600


class Countdown(NamedTuple):
    label: str
    ends_at: datetime


def _countdown(tournament: Tournament, round: Round | None) -> Countdown | None:
    if tournament.is_over or tournament.paused_at or tournament.holdup:
        return None
    if tournament.is_scheduled:
        soon = (tournament.starts_at - timezone.now()).total_seconds() < COUNTDOWN_SECONDS
        return Countdown(_("Starts in"), tournament.starts_at) if soon else None
    if round and round.is_open:
        label = _("Next level in") if tournament.is_knockout else _("Round ends in")
        ends_at = tournament.level_ends_at or tournament.round_ends_at
    else:
        label, ends_at = _("Next round in"), next_start(tournament)[0]
    return Countdown(label, ends_at) if ends_at else None


def head_context(tournament_id: int) -> dict[str, Any]:
    tournament = listed().select_related("season").get(pk=tournament_id)
    round = tournament.rounds.exclude(started_at=None).last()
    return {"tournament": tournament, "round": round, "countdown": _countdown(tournament, round)}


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
    unseated = tournament.entries.filter(sitter=None).select_related("player").in_order()
    return {
        "tournament": tournament,
        "rows": standings(tournament),
        "rounds": [] if tournament.is_knockout else [round for round in rounds if not round.is_final],
        "has_final": any(round.is_final for round in rounds),
        "tables": rounds[-1].tables.defer("record").order_by("number").prefetch_related(seats)
        if in_play
        else [],
        "entered": unseated.active(),
        "waiting": unseated.filter(status=Entry.Status.WAITING),
        "pool": pool_of(tournament).total,
    }


def seating_context(tournament_id: int) -> dict[str, Any]:
    tournament = listed().get(pk=tournament_id)
    return {"tournament": tournament, "rounds": seating_by_round(tournament)}


def standings_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "lobby/tournament.html", {"tournament": get_object_or_404(listed(), pk=pk)})


def seating_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "lobby/seating.html", {"tournament": get_object_or_404(listed(), pk=pk)})
