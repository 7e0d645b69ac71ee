"""The page for the big screen. Long lists are cut into slides, which the page turns by itself."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _

from league.live.site_url import site_url
from tournaments.events.models import Tournament
from tournaments.events.progress import progress_context
from tournaments.events.round_seating import seating_by_round, seats_by_name, still_seated
from tournaments.events.standings import standings
from tournaments.lobby.querysets import listed_tournaments

ROWS_PER_COLUMN = 10
"""As many as can be read from ten metres."""
COLUMNS = 2


class Slide(NamedTuple):
    kind: str
    title: str
    page: int
    pages: int
    columns: list[Sequence[Any]]


def _slides(kind: str, title: str, rows: Sequence[Any]) -> Iterator[Slide]:
    size = ROWS_PER_COLUMN * COLUMNS
    for start in range(0, len(rows), size):
        shown = rows[start : start + size]
        height = ROWS_PER_COLUMN if len(shown) <= ROWS_PER_COLUMN else ceil(len(shown) / COLUMNS)
        columns = [shown[at : at + height] for at in range(0, len(shown), height)]
        yield Slide(kind, title, start // size + 1, ceil(len(rows) / size), columns)


def slides(tournament: Tournament) -> Iterator[Slide]:
    if tournament.status == Tournament.Status.CANCELLED:
        return
    seated = next((one for one in seating_by_round(tournament) if one.round.ended_at is None), None)
    # Until check-in closes, those who have not checked in must see that they are missing.
    if tournament.is_scheduled and (seated is None or tournament.check_in):
        entries = tournament.entries.active().select_related("player").order_by("player__label_key", "pk")
        yield from _slides("entries", _("Who is playing"), list(entries))
    if seated:
        title = " · ".join(filter(None, [_("Seating"), seated.round.heading]))
        yield from _slides("seats", title, seats_by_name(still_seated(tournament, seated)))
    rows = standings(tournament)
    # Until the first hand ends, everyone shares first place.
    if tournament.is_finished or any(row.place != 1 for row in rows):
        yield from _slides("standings", _("Standings"), rows)


def projector_context(tournament_id: int) -> dict[str, Any]:
    tournament = listed_tournaments().get(pk=tournament_id)
    return {**progress_context(tournament), "slides": list(slides(tournament))}


def projector_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    site = site_url(request)
    address = site + reverse("lobby:tournament", args=[pk])
    context = {"tournament": tournament, "address": address, "host": site.partition("://")[2]}
    return render(request, "lobby/projector.html", context)
