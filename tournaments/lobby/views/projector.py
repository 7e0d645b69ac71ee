"""The page for the big screen: a clock, and beside it long lists cut into slides that turn by themselves."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.live.site_url import site_url
from league.players.club import current_club
from league.players.models import Player
from tournaments.events.chair_changes import recent_chair_changes
from tournaments.events.models import Tournament
from tournaments.events.pool import pool_of
from tournaments.events.progress import progress_context
from tournaments.events.round_seating import seating_by_round, seats_by_name, still_seated
from tournaments.events.standings import Standing, standings
from tournaments.lobby.clock_faces import clock_faces
from tournaments.lobby.querysets import listed_tournaments
from tournaments.payouts.prizes import PlayerOutcome, outcome, prospects
from tournaments.payouts.team_prizes import night_team_table

ROWS_PER_COLUMN = 10
"""As many as can be read from ten metres."""
COLUMNS = 2
PODIUM_PLACES, PRIZES_ALWAYS_SHOWN = 3, 6


class Slide(NamedTuple):
    kind: str
    title: str
    page: int
    pages: int
    columns: list[Sequence[Any]]


class PodiumStep(NamedTuple):
    place: int
    winners: list[tuple[Player, int]]
    """Each with their prize. There are several if the place is shared."""


def _slides(kind: str, title: str, rows: Sequence[Any], columns_at_most: int) -> Iterator[Slide]:
    size = ROWS_PER_COLUMN * columns_at_most
    for start in range(0, len(rows), size):
        shown = rows[start : start + size]
        height = ROWS_PER_COLUMN if len(shown) <= ROWS_PER_COLUMN else ceil(len(shown) / columns_at_most)
        columns = [shown[at : at + height] for at in range(0, len(shown), height)]
        yield Slide(kind, title, start // size + 1, ceil(len(rows) / size), columns)


def _lists(tournament: Tournament, rows: list[Standing]) -> Iterator[tuple[str, str, Sequence[Any]]]:
    seated = next((one for one in seating_by_round(tournament) if one.round.ended_at is None), None)
    # Until check-in closes, those who have not checked in must see that they are missing.
    if tournament.is_scheduled and (seated is None or tournament.check_in):
        entries = tournament.entries.active().select_related("player").order_by("player__label_key", "pk")
        yield "entries", _("Who is playing"), list(entries)
    if seated:
        title = " · ".join(filter(None, [_("Seating"), seated.round.heading]))
        yield "seats", title, seats_by_name(still_seated(tournament, seated))
    if tournament.reports_eliminations:
        # Nobody's stack is known, so only those who are out have a place.
        title = _("Standings") if tournament.is_finished else _("Who is out")
        yield "places", title, [row for row in rows if tournament.is_finished or not row.entry.is_active]
    elif tournament.is_running and any(row.final or row.semi_final for row in rows):
        # A slide for each stage, since naming the stage in every row would leave no room for the player.
        yield "standings", _("Final table"), [row for row in rows if row.final]
        yield "standings", _("Semi-finals"), [row for row in rows if row.semi_final and not row.final]
        yield "standings", _("Standings"), [row for row in rows if not (row.final or row.semi_final)]
    # Until the first hand ends, everyone shares first place.
    elif tournament.is_finished or any(row.place != 1 for row in rows):
        yield "standings", _("Standings"), rows
    # In a knockout with real cards, those who are still in have no place to score by.
    if tournament.is_finished or (
        any(row.place != 1 for row in rows) and not tournament.reports_eliminations
    ):
        yield "teams", _("Team table"), night_team_table(tournament, rows)


def _podium(lines: list[PlayerOutcome]) -> list[PodiumStep]:
    steps: dict[int, PodiumStep] = {}
    for line in lines:
        if (place := line.standing.place) and place <= PODIUM_PLACES:
            steps.setdefault(place, PodiumStep(place, [])).winners.append((line.entry.player, line.prize))
    return list(steps.values())


def projector_context(tournament_id: int) -> dict[str, Any]:
    tournament = listed_tournaments().get(pk=tournament_id)
    context = progress_context(tournament) | {"club": current_club()}
    if tournament.status == Tournament.Status.CANCELLED:
        return context
    rows, pool = standings(tournament), pool_of(tournament)
    prizes = prospects(tournament, pool) if pool.total and not tournament.is_finished else []
    lists = list(_lists(tournament, rows))
    if moves := recent_chair_changes(tournament):
        title = _("The final table is drawn") if moves[0].is_final_draw else _("Who moves where")
        lists.insert(0, ("moves", title, moves))
    lines = outcome(tournament).lines if tournament.is_finished else []
    if len(won := [line for line in lines if line.prize]) > PODIUM_PLACES:
        lists.insert(0, ("won", _("Prizes"), won))
    if len(prizes) > PRIZES_ALWAYS_SHOWN:
        lists.append(("prizes", _("Prizes"), prizes))
    players = len(rows) if tournament.is_finished else tournament.entries.active().count()
    figures = tournament.format_rules.figures(rows) or [(_("Players"), grouped(players))]
    # A level's figures, or a podium, need the room that a second column would take.
    columns = 1 if context["level"] or tournament.is_finished else COLUMNS
    slides = [slide for one in lists for slide in _slides(*one, columns)]
    return context | {
        # The wait for a last rebuy takes the level's place.
        "faces": list(clock_faces(tournament)) if context["level"] and not tournament.break_ends_at else [],
        "podium": _podium(lines),
        "figures": [*figures, (_("Prize pool"), grouped(pool.total))] if pool.total else figures,
        "prizes": prizes[:PRIZES_ALWAYS_SHOWN],
        "slides": slides,
        "latest_move": max((move.pk for move in moves), default=None),
        "has_two_columns": any(len(slide.columns) > 1 for slide in slides),
    }


def projector_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    site = site_url(request)
    address = site + reverse("lobby:tournament", args=[pk])
    context = {"tournament": tournament, "address": address, "host": site.partition("://")[2]}
    return render(request, "lobby/projector.html", context)
