from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.players.models import Player
from league.refusals import Refused
from league.seasons.divisions import editing
from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.next_season import fingerprint_of_moves, planned_moves
from league.seasons.divisions.zones import DivisionMove, division_tables
from league.seasons.models import MAX_DIVISIONS, Division, Night, Placement, Season
from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ANYONE, ORGANISER
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer, ScoreField
from tournaments.api.views.tournaments import TournamentSerializer, find
from tournaments.events.divisions import change_divisions, set_night_divisions
from tournaments.events.models import Tournament


class DivisionSerializer(InputSerializer, s.ModelSerializer):
    number = s.IntegerField(read_only=True, help_text="1 is the highest. Everything else names it by this.")

    class Meta:
        model = Division
        fields = ["number", *editing.DIVISION_FIELDS]


class DivisionsSerializer(InputSerializer):
    divisions = s.ListField(child=DivisionSerializer(), max_length=MAX_DIVISIONS, help_text="Highest first.")


class PlacementSerializer(s.Serializer):
    player = PlayerNameSerializer()
    division = s.IntegerField()


class NewPlacementSerializer(InputSerializer):
    player = IdField()
    division = s.IntegerField(min_value=1, max_value=MAX_DIVISIONS)


class NewPlacementsSerializer(InputSerializer):
    players = s.ListField(child=NewPlacementSerializer(), max_length=5000)


class DivisionMoveSerializer(s.Serializer):
    player = PlayerNameSerializer(source="line.player")
    place = s.IntegerField(source="line.place", allow_null=True)
    points = ScoreField(source="line.points")
    division = s.IntegerField(source="origin.number")
    next_division = s.IntegerField(source="target.number")
    reason = s.ChoiceField(Placement.Reason.values, allow_blank=True, help_text="Empty if the place decides.")


class ClosingPreviewSerializer(s.Serializer):
    moves = DivisionMoveSerializer(many=True)
    fingerprint = s.CharField()


class NightDivisionSerializer(InputSerializer):
    division = s.IntegerField(
        min_value=1, max_value=MAX_DIVISIONS, allow_null=True, help_text="Null for all."
    )


def by_player(placements: list[dict[str, int]]) -> dict[int, int]:
    numbers = {one["player"]: one["division"] for one in placements}
    if len(numbers) < len(placements):
        raise Refused(_("List only members of the club, and each of them once."), "bad_players")
    return numbers


@operation(ANYONE, response=DivisionsSerializer)
def get_divisions(call: Call, season_id: int) -> dict[str, Any]:
    """A season's divisions. Most seasons have none."""
    return {"divisions": list(get_object_or_404(Season, pk=season_id).divisions.all())}


@operation(ORGANISER, request=DivisionsSerializer, response=DivisionsSerializer)
def set_divisions(call: Call, season_id: int) -> dict[str, Any]:
    """Replace an open season's divisions. With an empty list it has one table again."""
    season = get_object_or_404(Season, pk=season_id)
    change_divisions(season, [Division(**one) for one in call.body["divisions"]], by=call.by)
    return {"divisions": list(season.divisions.all())}


@operation(ANYONE, response_item=PlacementSerializer)
def list_placements(call: Call, season_id: int) -> list[dict[str, Any]]:
    """Each active member's division. Whoever has not been placed is in the lowest."""
    lineup = Lineup(get_object_or_404(Season, pk=season_id))
    players = Player.objects.active() if lineup else Player.objects.none()
    return [{"player": one, "division": lineup.number_of(one.pk)} for one in players.order_by("pk")]


@operation(ORGANISER, request=NewPlacementsSerializer)
def place_players(call: Call, season_id: int) -> None:
    """Put players in divisions, even in a season that has begun. The others stay where they are."""
    season = get_object_or_404(Season, pk=season_id)
    editing.place_players(season, by_player(call.body["players"]), by=call.by)


@operation(ANYONE, response_item=DivisionMoveSerializer)
def list_division_moves(call: Call, season_id: int) -> list[DivisionMove]:
    """For each line of the tables, the division next season: as things stand, or as the season closed."""
    tables = division_tables(get_object_or_404(Season, pk=season_id))
    return [move for table in tables for move in table.moves]


@operation(ORGANISER, response=ClosingPreviewSerializer)
def preview_closing(call: Call, season_id: int) -> dict[str, Any]:
    """The moves that closing the season would make, with the changes that were made at an earlier closing."""
    moves = planned_moves(get_object_or_404(Season, pk=season_id))
    return {"moves": moves, "fingerprint": fingerprint_of_moves(moves)}


@operation(ORGANISER, request=NightDivisionSerializer, response=TournamentSerializer)
def set_tournament_division(call: Call, tournament_id: int) -> Tournament:
    """Give a finished tournament to a division of its season, or to all. Before play, change its settings."""
    if (night := Night.objects.filter(tournament=find(tournament_id)).first()) is None:
        raise Refused(
            _("Its results are not in yet. Until play starts, change its settings."), "not_finished"
        )
    if night.season is None:
        raise Refused(_("It counts in no season."), "no_season")
    set_night_divisions(night.season, {night.pk: call.body["division"]}, by=call.by)
    return find(tournament_id)
