"""What a change to the club's teams does to entries."""

from collections.abc import Collection

from league import hooks
from league.players.models import Team
from league.players.roles import Actor
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Entry, Tournament
from tournaments.events.teams import follow_players_teams, teams_changed
from tournaments.payouts.settlement import settle


@hooks.follow_teams.register
def follow_teams(player_ids: Collection[int]) -> None:
    entries = Entry.objects.filter(player__in=player_ids, tournament__status=Tournament.Status.SCHEDULED)
    for pk in sorted(set(entries.values_list("tournament_id", flat=True))):
        if (tournament := lock_tournament(pk)).is_scheduled:
            follow_players_teams(tournament)


@hooks.lock_tournaments_of_teams.register
def lock_tournaments_of_teams(teams: Collection[Team]) -> None:
    theirs = Tournament.objects.filter(pk__in=Entry.objects.filter(team__in=teams).values("tournament"))
    list(theirs.order_by("pk").select_for_update(no_key=True).values_list("pk"))


@hooks.night_with_team_table.register
def night_with_team_table(team: Team) -> str:
    played = team.entries.exclude(participant=None).values("tournament")
    nights = Tournament.objects.listed().filter(pk__in=played).exclude(team_best=None)
    return str(nights.exclude(status=Tournament.Status.CANCELLED).first() or "")


@hooks.replace_team.register
def replace_team(old: Team, new: Team | None, by: Actor) -> None:
    """The caller has locked the tournaments of both teams."""
    tournaments = list(Tournament.objects.filter(pk__in=old.entries.values("tournament")).order_by("pk"))
    old.entries.update(team=new)
    for tournament in tournaments:
        if new and not tournament.is_over:
            teams_changed(tournament)
        if tournament.team_best and tournament.team_share:
            settle(tournament.pk, by=by)
