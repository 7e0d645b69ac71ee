"""What the page of an open table tells each viewer: the buttons above the felt, and the note in the dock."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, to_json, version_now
from tournaments.events.open_tables.accounts import Takings, takings
from tournaments.events.open_tables.leaving import HANDS_TO_BUY_AGAIN
from tournaments.events.open_tables.querysets import table_rows
from tournaments.events.progress import Countdown


class Visit(NamedTuple):
    """One viewer's part in the table."""

    is_seated: bool = False
    is_leaving: bool = False
    has_chips: bool = False
    was_away: bool = False
    is_barred: bool = False
    ruled: int = 0
    result: int | None = None
    """Once they have left."""


def _visit(row: Takings, away: Collection[int]) -> Visit:
    if row.is_seated:
        return Visit(is_seated=True, is_leaving=not row.entry.is_active, has_chips=row.stack > 0)
    return Visit(
        was_away=row.entry.pk in away, is_barred=row.entry.disqualified, ruled=row.ruled, result=row.result
    )


def _render(
    template: str, tournament_id: int, viewers: Collection[Viewer], frame: Callable[[int, str], Frame]
) -> dict[Viewer, Frame]:
    version, table = version_now(), table_rows().get(tournament=tournament_id)
    tournament = table.tournament
    away = set(tournament.entries.filter(participant__away=True).values_list("pk", flat=True))
    visits = {row.entry.player_id: _visit(row, away) for row in takings(tournament)}
    keys = {viewer: (visits.get(viewer.player_id or 0, Visit()), viewer.language) for viewer in viewers}
    context = {
        "table": table,
        "tournament": tournament,
        "has_room": len(table.seats.all()) < table.chairs and not table.ending,
        "countdown": tournament.break_ends_at and Countdown("", tournament.break_ends_at),
        "hands": HANDS_TO_BUY_AGAIN,
    }
    frames = {}
    for visit, language in set(keys.values()):
        with translation.override(language):
            frames[visit, language] = frame(
                version, render_to_string(template, context | {"visit": visit}).strip()
            )
    return {viewer: frames[key] for viewer, key in keys.items()}


def render_open_table_moments(tournament_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    def as_data(version: int, html: str) -> Frame:
        return Frame(version, data=to_json({"html": html}))

    return _render("lobby/open_tables/moment.html", tournament_id, viewers, as_data)


def render_chairs(tournament_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    return _render("lobby/open_tables/chair.html", tournament_id, viewers, Frame)


CHAIR_FEED = Feed("open_table_chair", "tournament", render_chairs, personal=True, min_interval=1.0)
