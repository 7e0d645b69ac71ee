"""Correcting whom players play or played for in one tournament."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.membership.teams import stored_team
from league.players.club import lock_club
from league.players.models import Team
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.update_table import lock_seasons
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Tournament
from tournaments.events.teams import teams_changed
from tournaments.payouts.settlement import settle


@transaction.atomic
def set_entry_teams(tournament: Tournament, teams: Mapping[int, Team | None], *, by: Actor) -> None:
    """Set the teams of players, by id, for this night alone. Team tables and paid prizes follow."""
    require_role(by, Role.ORGANISER)
    lock_club()
    tournament = lock_tournament(tournament.pk)
    if tournament.is_finished and any(season.is_closed for season in lock_seasons([tournament.season_id])):
        raise Refused(_("This season is closed. Reopen it to change it."), "season_closed")
    entries = list(tournament.entries.filter(player__in=teams).select_related("player"))
    if len(entries) < len(teams):
        raise Refused(_("Only a player who is entered can be given a team for the night."), "not_entered")
    ids = {team: stored_team(team).pk if team else None for team in set(teams.values())}
    if moved := [entry for entry in entries if entry.team_id != ids[teams[entry.player_id]]]:
        for entry in moved:
            entry.team_id = ids[teams[entry.player_id]]
            entry.team_chosen = entry.team_id != entry.player.team_id
        tournament.entries.bulk_update(moved, ["team", "team_chosen"], batch_size=500)
        players = [entry.player_id for entry in moved]
        record(by, gettext_noop("Corrected the teams of a night"), tournament, players=players)
        teams_changed(tournament)
        settle(tournament.pk, by=by)
