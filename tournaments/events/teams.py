"""Whom each entry plays for, and a night's team table."""

from collections.abc import Sequence

from django.db.models import QuerySet

from league.live.changes import changed
from league.players.models import Team
from league.seasons.team_table import TeamStanding, rank_teams_by_place
from tournaments.events.models import Entry, Tournament
from tournaments.events.seating import clear_plan
from tournaments.events.standings import Standing, standings


def follow_players_teams(tournament: Tournament) -> None:
    """Under its lock, before the start: entries take their players' teams, unless set for this night."""
    entries = tournament.entries.filter(team_chosen=False).select_related("player")
    if stale := [entry for entry in entries if entry.team_id != entry.player.team_id]:
        for entry in stale:
            entry.team_id = entry.player.team_id
        tournament.entries.bulk_update(stale, ["team"], batch_size=500)
        teams_changed(tournament)


def teams_changed(tournament: Tournament) -> None:
    """Under its lock, have the rounds that have not started planned again."""
    if tournament.teams_apart:
        clear_plan(tournament)
    changed(tournament.topic)


def teammates_of(entry: Entry) -> QuerySet[Entry]:
    """Those whom the seating keeps from this entry for being in its team."""
    if entry.team_id is None or not entry.tournament.teams_apart:
        return Entry.objects.none()
    return entry.tournament.entries.active().filter(team=entry.team_id).exclude(pk=entry.pk)


def team_standings(tournament: Tournament, rows: Sequence[Standing] | None = None) -> list[TeamStanding]:
    """Empty unless the night has a team table."""
    if not tournament.team_best:
        return []
    rows = standings(tournament) if rows is None else rows
    teams = Team.objects.in_bulk({row.entry.team_id for row in rows if row.entry.team_id})
    finishes = [(teams.get(row.entry.team_id or 0), row.entry.player, row.place) for row in rows if row.place]
    return rank_teams_by_place(finishes, tournament.team_best)
