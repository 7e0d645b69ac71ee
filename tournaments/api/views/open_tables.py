from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from games.catalogue import GAMES
from league.players.club import current_club
from league.players.models import Player
from league.players.roles import Role
from league.refusals import Forbidden
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import ANYONE, ORGANISER, signed_in, staff
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer
from tournaments.events.open_tables import playing
from tournaments.events.open_tables.accounts import Takings, takings
from tournaments.events.open_tables.limits import change_limits, current_limits, stake_of
from tournaments.events.open_tables.querysets import table_rows
from tournaments.tables.models import Table

MEMBER, SEATED = signed_in("a member"), signed_in("a player at this table")


class OpenTableSerializer(s.Serializer):
    id = s.IntegerField(
        source="tournament_id", help_text="What tables, disputes and rulings call `tournament`."
    )
    table = s.IntegerField(source="pk", help_text="To read the cards and make moves at `tables/`.")
    name = s.CharField(source="tournament.name")
    game = s.CharField()
    stake = s.SerializerMethodField(help_text="The ante or the smallest stake.")
    house_rules = s.DictField(source="tournament.house_rules", help_text="The preset's are among them.")
    chairs = s.IntegerField()
    free_chairs = s.SerializerMethodField()
    closing = s.BooleanField(source="ending", help_text="Staff have closed it, after the hand in play.")
    closed = s.BooleanField()
    opened_at = s.DateTimeField(source="tournament.started_at")
    closed_at = s.DateTimeField(source="tournament.finished_at", allow_null=True)

    def get_stake(self, table: Table) -> int:
        return stake_of(table.tournament)

    def get_free_chairs(self, table: Table) -> int:
        return 0 if table.closed or table.ending else table.chairs - len(table.seats.all())


class OpenTablePlayerSerializer(s.Serializer):
    entry = s.IntegerField(source="entry.pk", help_text="For disputes and rulings.")
    player = PlayerNameSerializer(source="entry.player")
    seat = s.IntegerField(source="position", allow_null=True, help_text="From 0. Null once they have left.")
    staying = s.BooleanField(source="entry.is_active", help_text="False once they have asked to stand up.")
    bought = s.IntegerField()
    redeemed = s.IntegerField()
    stack = s.IntegerField(help_text="As it was before any hand in play.")
    ruled = s.IntegerField(help_text="The club chips that rulings have given or taken.")
    result = s.IntegerField()


class OpenTableFiltersSerializer(PagingSerializer):
    closed = s.BooleanField()
    player = IdField(source="tournament__entries__player", help_text="Someone who has sat there.")


class TableChipsSerializer(InputSerializer):
    chips = s.IntegerField(help_text="Club chips, changed one for one.")


class NewOpenTableSerializer(TableChipsSerializer):
    game = s.ChoiceField(list(GAMES))
    stake = s.IntegerField(help_text="The ante or the smallest stake.")
    chairs = s.IntegerField(required=False, help_text="By default, the game's usual table.")
    preset = s.CharField(default="", allow_blank=True)
    house_rules = s.DictField(required=False, help_text="Those that differ from the preset's.")


class StandingUpSerializer(InputSerializer):
    player = IdField(required=False, help_text="For the organiser or a referee. By default, the caller.")


class LimitsChangeSerializer(InputSerializer):
    max_stake = s.IntegerField(required=False)
    min_chips = s.IntegerField(required=False)
    max_chips = s.IntegerField(required=False)
    max_tables = s.IntegerField(required=False)
    tell_groups = s.BooleanField(required=False)


class OpenTableLimitsSerializer(LimitsChangeSerializer):
    allowed = s.BooleanField(help_text="Whether the club has switched open tables on.")


def find(open_table_id: int) -> Table:
    return get_object_or_404(table_rows(), tournament__pk=open_table_id)


def _caller(call: Call) -> Player:
    if call.by.player is None:
        raise Forbidden(_("This login belongs to no player, so it has no chips."), "not_a_member")
    return call.by.player


@operation(ANYONE, response_item=OpenTableSerializer, filters=OpenTableFiltersSerializer)
def list_open_tables(call: Call) -> QuerySet[Table]:
    """The tables that members have opened, oldest first. None is among the tournaments."""
    return table_rows().filter(**call.filters)


@operation(MEMBER, request=NewOpenTableSerializer, response=OpenTableSerializer, creates=True, needs_key=True)
def open_table(call: Call) -> Table:
    """Open a table, and sit down at it."""
    return find(playing.open_table(_caller(call), by=call.by, **call.body).pk)


@operation(ANYONE, response=OpenTableSerializer)
def get_open_table(call: Call, open_table_id: int) -> Table:
    """One open table."""
    return find(open_table_id)


@operation(ANYONE, response_item=OpenTablePlayerSerializer)
def list_open_table_players(call: Call, open_table_id: int) -> list[Takings]:
    """Everyone who has sat there, with their chips. The first is the host."""
    return takings(find(open_table_id).tournament)


@operation(MEMBER, request=TableChipsSerializer, response=OpenTableSerializer, needs_key=True)
def sit_down(call: Call, open_table_id: int) -> Table:
    """Take a free chair, from the next hand. If the caller has one here, nothing changes."""
    playing.sit_down(find(open_table_id).tournament, _caller(call), call.body["chips"], by=call.by)
    return find(open_table_id)


@operation(SEATED, request=TableChipsSerializer, response=OpenTableSerializer, needs_key=True)
def buy_chips(call: Call, open_table_id: int) -> Table:
    """Add to the caller's stack, from the next hand."""
    playing.buy_chips(find(open_table_id).tournament, _caller(call), call.body["chips"], by=call.by)
    return find(open_table_id)


@operation(
    signed_in("the player, the organiser or a referee"),
    request=StandingUpSerializer,
    response=OpenTableSerializer,
    needs_key=True,
)
def stand_up(call: Call, open_table_id: int) -> Table:
    """Leave with the stack: at once, or after the hand that the player is in."""
    tournament = find(open_table_id).tournament
    player = querysets.get_for_optional_field(querysets.players(), "player", call.body) or _caller(call)
    playing.stand_up(tournament, player, by=call.by)
    return find(open_table_id)


@operation(SEATED, response=OpenTableSerializer)
def stay_seated(call: Call, open_table_id: int) -> Table:
    """Take back standing up, while the hand is still being played."""
    playing.stay(find(open_table_id).tournament, _caller(call), by=call.by)
    return find(open_table_id)


@operation(staff(Role.ORGANISER, Role.REFEREE), response=OpenTableSerializer, needs_key=True)
def close_open_table(call: Call, open_table_id: int) -> Table:
    """Close it after the hand in play, and give everyone their chips back."""
    playing.end_table(find(open_table_id).tournament, by=call.by)
    return find(open_table_id)


@operation(ANYONE, response=OpenTableLimitsSerializer)
def get_open_table_limits(call: Call) -> dict[str, Any]:
    """What the club allows at open tables."""
    return vars(current_limits()) | {"allowed": current_club().allows_open_tables}


@operation(ORGANISER, request=LimitsChangeSerializer, response=OpenTableLimitsSerializer)
def change_open_table_limits(call: Call) -> dict[str, Any]:
    """Change the limits. They hold for every purchase from now on."""
    return vars(change_limits(by=call.by, **call.body)) | {"allowed": current_club().allows_open_tables}
