from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from league.membership import teams
from league.players.models import Player, Team
from league.seasons.models import Season
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import ANYONE, ORGANISER
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer, ScoreField
from tournaments.api.views import entries, tournaments
from tournaments.payouts.season_prizes import season_team_table
from tournaments.payouts.team_corrections import set_entry_teams
from tournaments.payouts.team_prizes import TeamPrize, night_team_table


class TeamSerializer(InputSerializer):
    id = s.IntegerField(read_only=True)
    name = s.CharField(max_length=60)


class TeamChoiceSerializer(InputSerializer):
    team = IdField(allow_null=True, help_text="Null for no team.")


class TeamMergeSerializer(InputSerializer):
    into = IdField(help_text="The team that is kept.")


class TeamMemberSerializer(s.Serializer):
    player = PlayerNameSerializer()
    points = ScoreField()
    counts = s.BooleanField(help_text="True for the team's best, and for all who tie for the last of those.")


class TeamStandingSerializer(s.Serializer):
    place = s.IntegerField(source="standing.place")
    team = TeamSerializer(source="standing.team")
    points = ScoreField(source="standing.total", help_text="Places go by the exact value.")
    prize = s.IntegerField(source="amount", help_text="As the table stands. Those who count share it.")
    missing = s.IntegerField(source="standing.missing", help_text="How many players it is short of.")
    players = TeamMemberSerializer(source="standing.members", many=True)


def _chosen(body: dict[str, Any]) -> Team | None:
    return querysets.get_for_optional_field(Team.objects.all(), "team", body)


@operation(ANYONE, response_item=TeamSerializer, filters=PagingSerializer)
def list_teams(call: Call) -> QuerySet[Team]:
    """The teams and home clubs, in order of id. `players/?team=` lists a team's members."""
    return Team.objects.order_by("pk")


@operation(ORGANISER, request=TeamSerializer, response=TeamSerializer, creates=True)
def add_team(call: Call) -> Team:
    """Add a team. Another spelling of a name that is taken is refused."""
    return teams.add_team(call.body["name"], by=call.by)


@operation(ANYONE, response=TeamSerializer)
def get_team(call: Call, team_id: int) -> Team:
    """One team."""
    return get_object_or_404(Team, pk=team_id)


@operation(ORGANISER, request=TeamSerializer, response=TeamSerializer)
def rename_team(call: Call, team_id: int) -> Team:
    """Rename a team, in past results too."""
    team = get_object_or_404(Team, pk=team_id)
    return teams.rename_team(team, call.body.get("name", team.name), by=call.by)


@operation(ORGANISER)
def delete_team(call: Call, team_id: int) -> None:
    """Delete a team. It is refused if a night's or a closed season's team table lists it."""
    teams.delete_team(get_object_or_404(Team, pk=team_id), by=call.by)


@operation(ORGANISER, request=TeamMergeSerializer, response=TeamSerializer)
def merge_team(call: Call, team_id: int) -> Team:
    """Merge this team into another, on every night. Team tables and paid team prizes follow."""
    drop = get_object_or_404(Team, pk=team_id)
    return teams.merge_teams(
        querysets.get_for_field(Team.objects.all(), "into", call.body["into"]), drop, by=call.by
    )


@operation(ORGANISER, request=TeamChoiceSerializer)
def set_player_team(call: Call, player_id: int) -> None:
    """Put a player in a team, from the next tournament to start."""
    teams.set_team(get_object_or_404(Player.objects.people(), pk=player_id), _chosen(call.body), by=call.by)


@operation(ORGANISER, request=TeamChoiceSerializer)
def set_entry_team(call: Call, entry_id: int) -> None:
    """Set or correct a player's team for one tournament. Team tables and paid team prizes follow."""
    entry = entries.find(call, entry_id)
    set_entry_teams(entry.tournament, {entry.player_id: _chosen(call.body)}, by=call.by)


@operation(ANYONE, response_item=TeamStandingSerializer)
def list_team_standings(call: Call, tournament_id: int) -> list[TeamPrize]:
    """A tournament's team table, best first. It is empty unless `team_best` is set."""
    return night_team_table(tournaments.find(tournament_id))


@operation(ANYONE, response_item=TeamStandingSerializer)
def list_season_team_standings(call: Call, season_id: int) -> list[TeamPrize]:
    """A season's team table, best first. It is empty unless `team_best` is set."""
    return season_team_table(get_object_or_404(Season, pk=season_id))
