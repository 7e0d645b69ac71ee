"""The live parts of the pages on which chips are entered."""

from collections.abc import Collection
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, template_feed, version_now
from tournaments.events.locking import open_round
from tournaments.events.models import Round, Tournament
from tournaments.events.result_sheets import sheets_of


def tables_context(tournament_id: int) -> dict[str, Any]:
    tournament = Tournament.objects.get(pk=tournament_id)
    round = open_round(tournament)
    sheets = sheets_of(round) if round else []
    sheets.sort(key=lambda sheet: bool(sheet.result and sheet.result.counts))
    return {"tournament": tournament, "round": round, "sheets": sheets}


def draw_result(table_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    version, frames = version_now(), {}
    sheet = next(iter(sheets_of(Round.objects.get(tables=table_id), table_id=table_id)), None)
    sender = sheet and sheet.result and sheet.result.entered_by
    for viewer in viewers:
        is_own = bool(sender and sender.player_id == viewer.player_id)
        with translation.override(viewer.language):
            html = render_to_string("lobby/results/current.html", {"sheet": sheet, "is_own": is_own})
        frames[viewer] = Frame(version, html)
    return frames


TABLES = template_feed("results", "tournament", "lobby/results/tables.html", tables_context, min_interval=1)
RESULT = Feed("table_result", "table", draw_result, personal=True)
