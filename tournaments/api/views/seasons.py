from functools import reduce
from operator import or_

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from games.catalogue import GAMES
from league.players.club import lock_club
from league.seasons import lifecycle
from league.seasons.models import MAX_DIVISIONS, Rating, Season, TableLine, check_year
from league.seasons.ratings import rating_list
from league.seasons.table import scores_of, table_lines
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import ANYONE, ORGANISER
from tournaments.api.serializers import (
    IdField,
    InputSerializer,
    PlayerNameSerializer,
    ReasonSerializer,
    ScoreField,
)
from tournaments.api.views.divisions import NewPlacementSerializer, by_player
from tournaments.api.views.tournaments import find, with_season
from tournaments.payouts import season_moves
from tournaments.payouts.season_closing import NEW_SEASON, Successor, close_with_moves


class SeasonSerializer(InputSerializer, s.ModelSerializer):
    turning_up_points = s.DecimalField(8, 2, min_value=0, coerce_to_string=False, required=False)

    class Meta:
        model = Season
        fields = [
            *("id", "name", "starts_on", "scheme", "place_points", "turning_up_points"),
            *("best_results", "least_played", "team_best", "closed_at", "next_season"),
        ]


class SeasonFiltersSerializer(PagingSerializer):
    open = s.BooleanField(source="closed_at__isnull")


class ClosingSerializer(InputSerializer):
    """All of it is for a season with divisions."""

    changes = s.ListField(
        child=NewPlacementSerializer(),
        max_length=5000,
        required=False,
        help_text="Players whose next division is to differ from the preview's.",
    )
    next_season = IdField(
        allow_null=True,
        required=False,
        help_text="An open season, or null for none. Unless given, a new one.",
    )
    name = s.CharField(max_length=100, required=False, help_text="Of the new season.")
    starts_on = s.DateField(required=False, validators=[check_year], help_text="Of the new season.")
    previewed = s.CharField(required=False, help_text="The preview's `fingerprint`.")


class StandingFiltersSerializer(PagingSerializer):
    division = s.IntegerField(min_value=1, max_value=MAX_DIVISIONS)


class SeasonStandingSerializer(s.Serializer):
    division = s.IntegerField(allow_null=True, help_text="Its number. `place` is within it.")
    place = s.IntegerField(allow_null=True, help_text="Null until enough tournaments have been played.")
    player = PlayerNameSerializer()
    points = ScoreField(help_text="Places go by the exact value.")
    played = s.IntegerField()
    wins = s.IntegerField()
    movement = s.IntegerField(allow_null=True, help_text="Places gained on the last night.")


class NightResultSerializer(s.Serializer):
    name = s.CharField(source="night.name")
    held_at = s.DateTimeField(source="night.held_at")
    game = s.CharField(source="night.game")
    place = s.IntegerField(allow_null=True, help_text="Null if disqualified, in a season scored by chips.")
    points = ScoreField()
    counts = s.BooleanField(help_text="False if it is not among the player's best results.")


class SeasonWorkingSerializer(SeasonStandingSerializer):
    opening_points = ScoreField()
    results = NightResultSerializer(many=True)


class RatingSerializer(s.Serializer):
    player = PlayerNameSerializer()
    game = s.CharField()
    rating = s.IntegerField(source="shown")
    matches = s.IntegerField()
    provisional = s.BooleanField(source="is_provisional")


class RatingFiltersSerializer(PagingSerializer):
    game = s.ChoiceField(list(GAMES))
    player = IdField(source="player_id")


@operation(ANYONE, response_item=SeasonSerializer, filters=SeasonFiltersSerializer)
def list_seasons(call: Call) -> QuerySet[Season]:
    """The seasons, latest first."""
    return Season.objects.filter(**call.filters)


@operation(ORGANISER, request=SeasonSerializer, response=SeasonSerializer, creates=True)
def open_season(call: Call) -> Season:
    """Open a season."""
    return lifecycle.save_season(Season(**call.body), by=call.by)


@operation(ANYONE, response=SeasonSerializer)
def get_season(call: Call, season_id: int) -> Season:
    """One season."""
    return get_object_or_404(Season, pk=season_id)


@operation(ORGANISER, request=SeasonSerializer, response=SeasonSerializer)
@transaction.atomic
def change_season(call: Call, season_id: int) -> Season:
    """Change an open season's name or rules."""
    # The whole row is saved, so it is read under the lock: two changes at once must both count.
    lock_club()
    season = get_object_or_404(Season.objects.select_for_update(no_key=True), pk=season_id)
    for name, value in call.body.items():
        setattr(season, name, value)
    return lifecycle.save_season(season, by=call.by)


@operation(ORGANISER, request=ClosingSerializer, response=SeasonSerializer)
def close_season(call: Call, season_id: int) -> Season:
    """Close a season, keeping its table as it stands.

    Its nights ahead count in the season that is open when they start. It is refused while one is in play.
    With divisions, its players go up and down into `next_season`, and its nights ahead go there too.
    """
    season, body = get_object_or_404(Season, pk=season_id), call.body
    into: Successor = NEW_SEASON
    if "next_season" in body:
        into = querysets.get_for_optional_field(Season.objects.all(), "next_season", body)
    rest = {name: body[name] for name in ("name", "starts_on", "previewed") if name in body}
    close_with_moves(season, by=call.by, changes=by_player(body.get("changes", [])), into=into, **rest)
    return Season.objects.get(pk=season_id)


@operation(ORGANISER, request=ReasonSerializer, response=SeasonSerializer)
def reopen_season(call: Call, season_id: int) -> Season:
    """Let a closed season's table follow the results again."""
    lifecycle.reopen_season(get_object_or_404(Season, pk=season_id), by=call.by, **call.body)
    return Season.objects.get(pk=season_id)


@operation(ANYONE, response_item=SeasonStandingSerializer, filters=StandingFiltersSerializer)
def list_season_standings(call: Call, season_id: int) -> QuerySet[TableLine]:
    """A season's table, by division and best first."""
    return table_lines(get_object_or_404(Season, pk=season_id)).filter(**call.filters)


@operation(ANYONE, response=SeasonWorkingSerializer)
def get_season_standing(call: Call, season_id: int, player_id: int) -> TableLine:
    """One player's line of a season's table, with the results behind it."""
    lines = table_lines(get_object_or_404(Season, pk=season_id))
    line = get_object_or_404(lines, player=player_id, player__in=querysets.players())
    vars(line)["results"] = scores_of([line])[0]
    return line


@operation(ANYONE, response_item=RatingSerializer, filters=RatingFiltersSerializer)
def list_ratings(call: Call) -> QuerySet[Rating]:
    """Ratings by game, best first, with the provisional after the rest."""
    ratings = reduce(or_, map(rating_list, GAMES))
    return ratings.filter(**call.filters).order_by("game", *ratings.query.order_by)


class OtherSeasonSerializer(InputSerializer):
    season = IdField(source="season_id", allow_null=True, help_text="Null for none.")


class ConfirmedSeasonSerializer(OtherSeasonSerializer):
    previewed = s.CharField(default="", help_text="The preview's `fingerprint`, to do only what it showed.")


class PlaceAndPointsSerializer(s.Serializer):
    place = s.IntegerField(allow_null=True)
    points = ScoreField(allow_null=True)


class LineChangeSerializer(s.Serializer):
    player = PlayerNameSerializer()
    before = PlaceAndPointsSerializer()
    after = PlaceAndPointsSerializer()


class SeasonChangeSerializer(s.Serializer):
    season = s.IntegerField(source="season.pk")
    pool_before = s.IntegerField()
    pool_after = s.IntegerField()
    lines = LineChangeSerializer(many=True)


class SeasonMoveSerializer(s.Serializer):
    seasons = SeasonChangeSerializer(many=True)
    fingerprint = s.CharField()


@operation(ORGANISER, request=OtherSeasonSerializer, response=SeasonMoveSerializer)
def preview_season_move(call: Call, tournament_id: int) -> season_moves.SeasonMove:
    """What moving a finished tournament would change in each season's table and pool. Nothing is saved."""
    return season_moves.preview_season_move(find(tournament_id), by=call.by, **with_season(call.body))


@operation(ORGANISER, request=ConfirmedSeasonSerializer, response=SeasonMoveSerializer)
def move_to_season(call: Call, tournament_id: int) -> season_moves.SeasonMove:
    """Move a finished tournament to an open season, or to none."""
    return season_moves.move_to_season(find(tournament_id), by=call.by, **with_season(call.body))
