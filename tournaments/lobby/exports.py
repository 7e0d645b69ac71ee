"""Standings and results as rows of a spreadsheet. They hold only what the public pages show."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from league.players.models import Team
from league.seasons.awards import awards_of_season
from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.zones import division_tables
from league.seasons.models import Result, Season, TableLine
from league.seasons.table import scores_of, table_lines
from tournaments.events.models import Entry, Tournament
from tournaments.events.standings import standings
from tournaments.payouts.season_prizes import season_prizes
from tournaments.payouts.team_prizes import TeamPrize


class Export(NamedTuple):
    headings: list[str]
    rows: list[list[object]]


def _as_number(value: int | Fraction) -> int | Decimal:
    """Four decimals, so that totals which a page rounds alike still differ as their places do."""
    if value.denominator == 1:
        return int(value)
    return round(Decimal(value.numerator) / value.denominator, 4).normalize()


def _remark(entry: Entry) -> str:
    remarks = [_("Guest")] if entry.player.is_event_guest else []
    if entry.disqualified:
        remarks.append(_("Disqualified"))
    elif not entry.is_active:
        remarks.append(entry.get_status_display())
    return " · ".join(remarks)


def tournament_sheet(tournament: Tournament) -> Export:
    started = list(tournament.format_rules.scored_rounds())
    rounds = [str(one) for one in started if not one.is_after_cut]
    semi_final = [_("Semi-final") for one in started if one.is_semi_final]
    final = [pgettext("round", "Final") for one in started if one.is_final]
    total = str(tournament.format_rules.score_heading)
    rows = [] if tournament.status == Tournament.Status.CANCELLED else standings(tournament)
    sheet = Export(
        [pgettext("rank", "Place"), _("Player"), *rounds, total, *semi_final, *final, _("Remark")],
        [
            [
                row.place,
                row.entry.player.label,
                *(_as_number(one.score) for one in row.rounds),
                _as_number(row.score),
                *([row.semi_final and _as_number(row.semi_final.score)] if semi_final else []),
                *([_as_number(row.final.score) if row.final else None] if final else []),
                _("By a deal") if row.deal and row.entry.is_active else _remark(row.entry),
            ]
            for row in rows
        ],
    )
    return _with_teams(sheet, [row.entry.team_id for row in rows])


def _with_teams(sheet: Export, team_ids: Sequence[int | None]) -> Export:
    """With a last column for each row's team, if any has one."""
    if not any(team_ids):
        return sheet
    names: dict[int | None, str] = dict(Team.objects.filter(pk__in=set(team_ids)).values_list("pk", "name"))
    rows = [[*row, names.get(pk, "")] for row, pk in zip(sheet.rows, team_ids, strict=True)]
    return Export([*sheet.headings, _("Team")], rows)


def team_sheet(table: Sequence[TeamPrize]) -> Export:
    of_team = [pgettext("rank", "Place"), _("Team"), _("Team's points"), _("Team's prize")]
    return Export(
        [*of_team, _("Player"), _("Points"), _("Counts in the total")],
        [
            [
                *(row.place, row.team.name, _as_number(row.total), prize),
                *(member.player.label, _as_number(member.points), _("Yes") if member.counts else _("No")),
            ]
            for row, prize in table
            for member in row.members
        ],
    )


def season_sheet(season: Season) -> Export:
    won = {prize.player.pk: prize.amount for prize in season_prizes(season).prizes if prize.amount}

    def cells(line: TableLine) -> list[object]:
        prize = [won.get(line.player_id, 0)] if won else []
        return [line.place, line.player.label, line.played, line.wins, _as_number(line.points), *prize]

    headings = [
        pgettext("rank", "Place"),
        _("Player"),
        pgettext("tournaments", "Played"),
        _("Wins"),
        _("Points"),
        *([_("Prize")] if won else []),
    ]
    if not (tables := division_tables(season)):
        return Export(headings, [cells(line) for line in table_lines(season)])
    return Export(
        [_("Division"), *headings, _("Next season"), _("Remark")],
        [[one.name, *cells(m.line), m.target.name, m.explanation] for one, moves in tables for m in moves],
    )


def awards_sheet(season: Season) -> Export:
    """A row for each player who holds or shares an award."""
    return Export(
        [_("Award"), _("Player"), pgettext("award", "Figure"), _("Tournament"), _("How it is counted")],
        [
            [award.title, player.label, award.value, night and night.name, award.counted_as]
            for award in awards_of_season(season)
            for player, night in award.holders
        ],
    )


def results_sheet(season: Season) -> Export:
    """A row for each player of each night, oldest first."""
    lines = list(table_lines(season).defer(None))
    scores = [(one, line.player) for line, own in zip(lines, scores_of(lines), strict=True) for one in own]
    scores.sort(key=lambda pair: (pair[0].night.held_at, pair[0].night.pk, pair[0].place or inf))
    zone, yes, no = timezone.get_current_timezone(), _("Yes"), _("No")
    lineup = Lineup(season)
    sheet = Export(
        [
            _("Date"),
            _("Tournament"),
            _("Player"),
            pgettext("rank", "Place"),
            _("Points"),
            _("Counts in the total"),
            *([_("Division")] if lineup else []),
        ],
        [
            [
                timezone.localdate(score.night.held_at, zone),
                score.night.name,
                player.label,
                score.place,
                _as_number(score.points),
                yes if score.counts else no,
                *([str(lineup.division(lineup.number_of(player.pk)))] if lineup else []),
            ]
            for score, player in scores
        ],
    )
    in_teams = Result.objects.filter(night__season=season).exclude(team=None)
    team_on = {(night, pk): team for night, pk, team in in_teams.values_list("night", "player", "team")}
    return _with_teams(sheet, [team_on.get((score.night.pk, player.pk)) for score, player in scores])
