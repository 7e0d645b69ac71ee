"""What the public pages add for a season that has divisions. For any other, each of these is empty."""

from typing import Any

from django.core.paginator import Page

from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.zones import DivisionTable, division_tables, parts_of
from league.seasons.models import Season, TableLine
from tournaments.lobby.querysets import night_urls

DIVIDED_PAGE_SIZE = 200
"""Enough for a usual club to see its lowest division on the first page."""
LEAST_LEADERS = 3


def tables_on(page: Page, season: Season) -> list[DivisionTable]:
    start = (page.number - 1) * page.paginator.per_page
    return parts_of(division_tables(season), start, start + page.paginator.per_page)


def leaders_by_division(season: Season, most: int) -> list[DivisionTable]:
    """About `most` lines in all."""
    tables = division_tables(season)
    return [DivisionTable(one, moves[: max(most // len(tables), LEAST_LEADERS)]) for one, moves in tables]


def line_context(season: Season, line: TableLine) -> dict[str, Any]:
    """For a player's points. It reads nothing that other players' nights change."""
    lineup = Lineup(season)
    if not (division := lineup.division(line.division)):
        return {}
    others = [number for number in lineup.divisions if number != division.number]
    results = line.player.results.filter(night__season=season, night__division__in=others)
    listed = list(results.select_related("night").order_by("-night__held_at", "-night_id"))
    urls = night_urls(result.night for result in listed)
    kept = season.placements.filter(player=line.player).first() if season.is_closed else None
    return {
        "division": division,
        "went_to": kept and kept.next_division != division.number and lineup.division(kept.next_division),
        "other_nights": [(one, lineup.division(one.night.division), urls[one.night_id]) for one in listed],
    }
