"""What a picture and a text both say. Players are named by `label`, which follows “nicknames only”."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.formatting import chips, points
from league.seasons.divisions.zones import DivisionTable
from league.seasons.models import Season
from league.seasons.table import table_lines
from league.seasons.team_table import TeamStanding
from tournaments.events.divisions import division_of
from tournaments.events.models import Tournament
from tournaments.events.standings import standings


class Line(NamedTuple):
    place: int
    name: str
    score: str


def night_lines(tournament: Tournament) -> list[Line]:
    """Everyone with a place. Scores are left out where they do not give the order: a knockout, a final."""
    rows, rules = standings(tournament), tournament.format_rules
    has_scores = not rules.eliminates and not any(row.semi_final or row.final for row in rows)
    lines = []
    for row in rows:
        sign = "+" if rules.score_is_signed and row.score > 0 else ""
        if row.place:
            lines.append(
                Line(row.place, row.entry.player.label, sign + chips(row.score) if has_scores else "")
            )
    return lines


def season_lines(season: Season, most: int) -> list[Line]:
    lines = table_lines(season).exclude(place=None)[:most]
    return [Line(line.place or 0, line.player.label, points(line.points)) for line in lines]


def division_lines(table: DivisionTable, most: int) -> list[Line]:
    lines = [move.line for move in table.moves[:most]]
    return [Line(line.place, line.player.label, points(line.points)) for line in lines if line.place]


def best_teams(table: Sequence[TeamStanding]) -> str:
    """Empty if there is no team table."""
    if not (names := ", ".join(row.team.name for row in table if row.place == 1)):
        return ""
    return _("First among teams: %(names)s") % {"names": names}


def season_stage(season: Season) -> str:
    if season.is_closed:
        return _("Final standings")
    if not (count := season.nights.count()):
        return _("Season table")
    return ngettext("After %(count)s night", "After %(count)s nights", count) % {"count": count}


def field_size(count: int) -> str:
    return ngettext("%(count)s player", "%(count)s players", count) % {"count": count}


def day_of(tournament: Tournament) -> str:
    return date_format(timezone.localtime(tournament.held_at), "j E Y")


def start_of(tournament: Tournament) -> str:
    return str(capfirst(date_format(timezone.localtime(tournament.held_at), "l, j E, H:i")))


def terms_of(tournament: Tournament) -> str:
    """The division if it has one, the game, the format and the buy-in."""
    parts = [tournament.get_game_display(), tournament.get_format_display()]
    if division := division_of(tournament):
        parts.insert(0, division.name)
    if tournament.buy_in:
        parts.append(_("Buy-in: %(chips)s") % {"chips": chips(tournament.buy_in)})
    return " · ".join(map(str, parts))
