from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from games.catalogue import GAMES
from league.players.club import lock_club
from league.seasons import calendar
from league.seasons.models import Rating as RatingRow
from league.seasons.models import Season as SeasonRow
from league.seasons.models import TableLine
from league.seasons.ratings import rating_list
from league.seasons.table import Line, line_of, table_lines
from tournaments.api import finding
from tournaments.api.protocol.access import ANYONE, ORGANISER
from tournaments.api.protocol.fields import (
    Figure,
    Id,
    Input,
    PlayerName,
    Reason,
)
from tournaments.api.protocol.operations import Call, operation
from tournaments.api.protocol.paging import Paging
from tournaments.api.resources.tournaments import find, with_season
from tournaments.events.seasons import close_season as close_with_nights
from tournaments.payouts import season_moves


class Season(Input, s.ModelSerializer):
    turning_up_points = s.DecimalField(8, 2, min_value=0, coerce_to_string=False, required=False)

    class Meta:
        model = SeasonRow
        fields = [
            *("id", "name", "starts_on", "scheme", "place_points", "turning_up_points"),
            *("best_results", "least_played", "closed_at"),
        ]


class SeasonFilters(Paging):
    open = s.BooleanField(source="closed_at__isnull")


class SeasonStanding(s.Serializer):
    place = s.IntegerField(allow_null=True, help_text="Null until enough tournaments have been played.")
    player = PlayerName()
    points = Figure(help_text="Places go by the exact value.")
    played = s.IntegerField()
    wins = s.IntegerField()
    movement = s.IntegerField(allow_null=True, help_text="Places gained on the last night.")


class NightResult(s.Serializer):
    name = s.CharField(source="night.name")
    held_at = s.DateTimeField(source="night.held_at")
    game = s.CharField(source="night.game")
    place = s.IntegerField(allow_null=True, help_text="Null if disqualified, in a season scored by chips.")
    points = Figure()
    counts = s.BooleanField(help_text="False if it is not among the player's best results.")


class SeasonWorking(SeasonStanding):
    opening_points = Figure(source="opening")
    results = NightResult(source="scores", many=True)


class Rating(s.Serializer):
    player = PlayerName()
    game = s.CharField()
    rating = s.IntegerField(source="shown")
    matches = s.IntegerField()
    provisional = s.BooleanField(source="is_provisional")


class RatingFilters(Paging):
    game = s.ChoiceField(list(GAMES))
    player = Id(source="player_id")


@operation(ANYONE, lists=Season, filters=SeasonFilters)
def list_seasons(call: Call) -> QuerySet[SeasonRow]:
    """The seasons, latest first."""
    return SeasonRow.objects.filter(**call.filters)


@operation(ORGANISER, takes=Season, gives=Season, creates=True)
def open_season(call: Call) -> SeasonRow:
    """Open a season."""
    return calendar.save_season(SeasonRow(**call.body), by=call.by)


@operation(ANYONE, gives=Season)
def get_season(call: Call, season_id: int) -> SeasonRow:
    """One season."""
    return get_object_or_404(SeasonRow, pk=season_id)


@operation(ORGANISER, takes=Season, gives=Season)
@transaction.atomic
def change_season(call: Call, season_id: int) -> SeasonRow:
    """Change an open season's name or rules."""
    # The whole row is saved, so it is read under the lock: two changes at once must both count.
    lock_club()
    season = get_object_or_404(SeasonRow.objects.select_for_update(no_key=True), pk=season_id)
    for name, value in call.body.items():
        setattr(season, name, value)
    return calendar.save_season(season, by=call.by)


@operation(ORGANISER, gives=Season)
def close_season(call: Call, season_id: int) -> SeasonRow:
    """Close a season, keeping its table as it stands.

    Its nights ahead count in the season that is open when they start. It is refused while one is in play.
    """
    close_with_nights(get_object_or_404(SeasonRow, pk=season_id), by=call.by)
    return SeasonRow.objects.get(pk=season_id)


@operation(ORGANISER, takes=Reason, gives=Season)
def reopen_season(call: Call, season_id: int) -> SeasonRow:
    """Let a closed season's table follow the results again."""
    calendar.reopen_season(get_object_or_404(SeasonRow, pk=season_id), by=call.by, **call.body)
    return SeasonRow.objects.get(pk=season_id)


@operation(ANYONE, lists=SeasonStanding)
def list_season_standings(call: Call, season_id: int) -> QuerySet[TableLine]:
    """A season's table, best first."""
    return table_lines(get_object_or_404(SeasonRow, pk=season_id))


@operation(ANYONE, gives=SeasonWorking)
def get_season_standing(call: Call, season_id: int, player_id: int) -> Line:
    """One player's line of a season's table, with the results behind it."""
    season = get_object_or_404(SeasonRow, pk=season_id)
    if line := line_of(season, get_object_or_404(finding.players(), pk=player_id)):
        return line
    raise Http404


@operation(ANYONE, lists=Rating, filters=RatingFilters)
def list_ratings(call: Call) -> QuerySet[RatingRow]:
    """Ratings by game, best first, with the provisional after the rest."""
    first, *others = map(rating_list, GAMES)
    ratings = first
    for other in others:
        ratings |= other
    return ratings.filter(**call.filters).order_by("game", *first.query.order_by)


class OtherSeason(Input):
    season = Id(source="season_id", allow_null=True, help_text="Null for none.")


class ConfirmedSeason(OtherSeason):
    previewed = s.CharField(default="", help_text="The preview's `fingerprint`, to do only what it showed.")


class PlaceAndPoints(s.Serializer):
    place = s.IntegerField(allow_null=True)
    points = Figure(allow_null=True)


class LineChange(s.Serializer):
    player = PlayerName()
    before = PlaceAndPoints()
    after = PlaceAndPoints()


class SeasonChange(s.Serializer):
    season = s.IntegerField(source="season.pk")
    pool_before = s.IntegerField()
    pool_after = s.IntegerField()
    lines = LineChange(many=True)


class SeasonMove(s.Serializer):
    seasons = SeasonChange(many=True)
    fingerprint = s.CharField()


@operation(ORGANISER, takes=OtherSeason, gives=SeasonMove)
def preview_season_move(call: Call, tournament_id: int) -> season_moves.SeasonMove:
    """What moving a finished tournament would change in each season's table and pool. Nothing is saved."""
    return season_moves.preview_season_move(find(tournament_id), by=call.by, **with_season(call.body))


@operation(ORGANISER, takes=ConfirmedSeason, gives=SeasonMove)
def move_to_season(call: Call, tournament_id: int) -> season_moves.SeasonMove:
    """Move a finished tournament to an open season, or to none."""
    return season_moves.move_to_season(find(tournament_id), by=call.by, **with_season(call.body))
