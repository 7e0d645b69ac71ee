from decimal import Decimal
from typing import Any

from django.db.models import BigIntegerField, Case, Q, QuerySet, Value, When
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from games.catalogue import GAMES
from league.seasons.lifecycle import latest_open_season
from league.seasons.models import Season
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import ANYONE, ORGANISER
from tournaments.api.serializers import (
    DateTimeField,
    IdField,
    InputSerializer,
    PlayerNameSerializer,
    ScoreField,
)
from tournaments.events import scheduling
from tournaments.events.formats import format_choices
from tournaments.events.models import Tournament
from tournaments.events.querysets import FIELD_SIZE
from tournaments.events.scheduling import SETTINGS
from tournaments.events.scheduling import copy_tournament as make_copy
from tournaments.events.standings import Standing, standings

PROGRESS = [
    *("status", "round_number", "level", "field_size", "started_at", "finished_at", "paused_at"),
    *("round_ends_at", "break_ends_at", "level_ends_at", "on_break", "disputes_until"),
    *("start_taken_back", "consent_until"),
]


def with_season(body: dict[str, Any]) -> dict[str, Any]:
    if "season_id" in body:
        body["season"] = body.pop("season_id")
        body["season"] = querysets.get_for_optional_field(Season.objects.all(), "season", body)
    return body


class BreakSerializer(InputSerializer):
    after_level = s.IntegerField()
    minutes = s.IntegerField()


class TournamentSettingsSerializer(InputSerializer, s.ModelSerializer):
    season = IdField(
        source="season_id",
        allow_null=True,
        required=False,
        help_text="Unless given, the one that is open when play starts. Needed if several are open.",
    )
    weight = s.DecimalField(5, 2, min_value=Decimal(0), coerce_to_string=False, required=False)
    starts_at = DateTimeField()
    game = s.ChoiceField(list(GAMES))
    house_rules = s.DictField(required=False, help_text="Those that differ from the preset's.")
    tie_breaks = s.ListField(child=s.ChoiceField(Tournament.TieBreak.values), required=False)
    levels = s.ListField(child=s.IntegerField(), required=False, help_text="A knockout's stakes.")
    level_lengths = s.ListField(
        child=s.IntegerField(allow_null=True),
        required=False,
        help_text="Minutes, level by level. A level with null, or past the end, takes `level_minutes`.",
    )
    breaks = s.ListField(child=BreakSerializer(), required=False, help_text="Between a knockout's levels.")

    class Meta:
        model = Tournament
        fields = SETTINGS

    def validate(self, settings: dict[str, Any]) -> dict[str, Any]:
        return with_season(settings)


class TournamentSerializer(TournamentSettingsSerializer):
    season = IdField(
        source="counts_in",
        allow_null=True,
        help_text="Until play starts, the one that it is expected to join.",
    )
    field_size = s.IntegerField(help_text="Entries that hold or have held a place in the field.")

    class Meta:
        model = Tournament
        fields = ["id", *SETTINGS, *PROGRESS]

    def get_fields(self) -> dict[str, s.Field]:
        """An answer has every field, even those that a request may leave out."""
        fields = super().get_fields()
        for field in fields.values():
            field.read_only, field.required = True, False
        return fields


class TournamentFiltersSerializer(PagingSerializer):
    status = s.ChoiceField(Tournament.Status.values)
    game = s.ChoiceField(list(GAMES))
    format = s.ChoiceField([name for name, _label in format_choices()])
    season = IdField(source="counts_in")
    starts_from = DateTimeField(source="starts_at__gte")
    starts_before = DateTimeField(source="starts_at__lt")


class StartSerializer(InputSerializer):
    starts_at = DateTimeField()
    season = IdField(
        source="season_id", allow_null=True, required=False, help_text="As for a new tournament."
    )


class RoundScoreSerializer(s.Serializer):
    score = ScoreField()
    chips = s.IntegerField(help_text="Won or lost at the table, rulings included.")
    table = s.IntegerField(source="table_id", allow_null=True)
    note = s.ChoiceField(["bye", "missed", "left", "timed_out"], allow_blank=True)


class StandingSerializer(s.Serializer):
    place = s.IntegerField(allow_null=True, help_text="Null if disqualified.")
    entry = s.IntegerField(source="entry.pk")
    player = PlayerNameSerializer(source="entry.player")
    guest = s.BooleanField(source="entry.player.is_event_guest")
    score = ScoreField(help_text="The total before any cut; in a knockout, the stack.")
    rounds = RoundScoreSerializer(many=True)
    semi_final = RoundScoreSerializer(allow_null=True)
    final = RoundScoreSerializer(allow_null=True)
    decided_by = s.CharField(allow_blank=True, help_text="Why this player stands above the next.")


def listed() -> QuerySet[Tournament]:
    awaits = Q(status=Tournament.Status.SCHEDULED, season=None, season_chosen=False)
    expected = Value(season.pk if (season := latest_open_season()) else None, BigIntegerField())
    counts_in = Case(When(awaits, then=expected), default="season", output_field=BigIntegerField())
    return querysets.tournaments().annotate(field_size=FIELD_SIZE, counts_in=counts_in)


def find(tournament_id: int) -> Tournament:
    return get_object_or_404(listed(), pk=tournament_id)


@operation(ANYONE, response_item=TournamentSerializer, filters=TournamentFiltersSerializer)
def list_tournaments(call: Call) -> QuerySet[Tournament]:
    """The tournaments, by start time."""
    return listed().filter(**call.filters).order_by("starts_at", "pk")


@operation(ORGANISER, request=TournamentSettingsSerializer, response=TournamentSerializer, creates=True)
def schedule_tournament(call: Call) -> Tournament:
    """Schedule a tournament. It starts by itself, unless it is played with real cards."""
    return find(scheduling.schedule(by=call.by, **call.body).pk)


@operation(ANYONE, response=TournamentSerializer)
def get_tournament(call: Call, tournament_id: int) -> Tournament:
    """One tournament."""
    return find(tournament_id)


@operation(ORGANISER, request=TournamentSettingsSerializer, response=TournamentSerializer, needs_key=True)
def change_tournament(call: Call, tournament_id: int) -> Tournament:
    """Change a tournament's settings.

    Most are frozen once play starts. A higher `max_entries` takes buy-ins from the waiting list.
    A new `buy_in` takes the difference from each player in the field, or gives it back.
    """
    scheduling.reschedule(find(tournament_id), by=call.by, **call.body)
    return find(tournament_id)


@operation(ORGANISER, request=StartSerializer, response=TournamentSerializer, creates=True)
def copy_tournament(call: Call, tournament_id: int) -> Tournament:
    """Schedule another with the same settings."""
    return find(make_copy(find(tournament_id), by=call.by, **with_season(call.body)).pk)


@operation(ANYONE, response_item=StandingSerializer)
def list_standings(call: Call, tournament_id: int) -> list[Standing]:
    """A tournament's standings as they are now, best first."""
    return standings(find(tournament_id))
