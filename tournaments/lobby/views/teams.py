"""A night's and a season's team table as a file, with a row for each player of each team."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from league.seasons.models import Season
from league.sheets.writing import sheet_response
from tournaments.lobby.caching import cached_view
from tournaments.lobby.exports import team_sheet
from tournaments.lobby.querysets import listed_tournaments
from tournaments.payouts.season_prizes import season_team_table
from tournaments.payouts.team_prizes import TeamPrize, night_team_table


@cached_view()
def tournament_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    return _file(tournament.name, extension, night_team_table(tournament))


@cached_view()
def season_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    return _file(season.name, extension, season_team_table(season))


def _file(name: str, extension: str, table: Sequence[TeamPrize]) -> HttpResponse:
    return sheet_response(f"{_('Teams')} - {name}", extension, *team_sheet(table))
