"""Rounds, and the results of their real-cards tables."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.ledger.posting import MAX_AMOUNT
from league.refusals import Refused
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ANYONE, ORGANISER, signed_in
from tournaments.api.serializers import DateTimeField, IdField, InputSerializer, PlayerNameSerializer
from tournaments.api.views.tournaments import RoundScoreSerializer, find
from tournaments.events import organiser_actions, real_cards, scheduling
from tournaments.events.locking import lock_tournament
from tournaments.events.models import TableResult
from tournaments.events.round_seating import SeatedPlayer, SeatedRound, seating_by_round

AT_THE_TABLE = signed_in("staff, the night's scorers and the players at this table")


class ChairSerializer(s.Serializer):
    seat = s.SerializerMethodField(help_text="From 0.")
    player = PlayerNameSerializer()
    result = RoundScoreSerializer(allow_null=True)

    def get_seat(self, chair: SeatedPlayer) -> int:
        return chair.number - 1


class RoundTableSerializer(s.Serializer):
    id = s.IntegerField(source="table_id", allow_null=True, help_text="Null while it is only planned.")
    number = s.IntegerField()
    seats = ChairSerializer(source="chairs", many=True)


class RoundSerializer(s.Serializer):
    number = s.IntegerField(source="round.number")
    semi_final = s.BooleanField(source="round.is_semi_final")
    final = s.BooleanField(source="round.is_final")
    starts_at = s.DateTimeField(source="round.set_time", allow_null=True, help_text="If it has a set time.")
    started_at = s.DateTimeField(source="round.started_at", allow_null=True)
    ended_at = s.DateTimeField(source="round.ended_at", allow_null=True)
    tables = RoundTableSerializer(many=True)
    byes = PlayerNameSerializer(many=True)


class RoundStartSerializer(InputSerializer):
    starts_at = DateTimeField(allow_null=True, help_text="With null, it starts after the break.")


@operation(ANYONE, response_item=RoundSerializer)
def list_rounds(call: Call, tournament_id: int) -> list[SeatedRound]:
    """The rounds that have started and those that are planned, with who sits where."""
    return seating_by_round(find(tournament_id))


@operation(ORGANISER, request=RoundStartSerializer)
def set_round_start(call: Call, tournament_id: int, number: int) -> None:
    """Give a later round a start time of its own."""
    scheduling.set_round_time(find(tournament_id), number, call.body["starts_at"], by=call.by)


@operation(ORGANISER)
def end_round(call: Call, tournament_id: int, number: int) -> None:
    """End the round once the hands in play are over."""
    organiser_actions.end_round_after_this_hand(find(tournament_id), number=number, by=call.by)


@operation(ORGANISER, needs_key=True)
def confirm_round(call: Call, tournament_id: int, number: int) -> None:
    """Close a round of real cards once every table's result counts."""
    if lock_tournament(find(tournament_id).pk).round_number != number:
        raise Refused(_("That is not the round in play."), "no_round")
    real_cards.confirm_round(find(tournament_id), by=call.by)


class StackSerializer(InputSerializer):
    entry = IdField()
    chips = s.IntegerField(min_value=0, max_value=MAX_AMOUNT)


class NewResultSerializer(InputSerializer):
    stacks = StackSerializer(many=True)
    replaces = IdField(required=False, help_text="The id of the result that this one corrects.")
    reason = s.CharField(max_length=300, default="", help_text="Staff's, for chips that do not add up.")


class TableResultSerializer(s.Serializer):
    id = s.IntegerField()
    counts = s.BooleanField(help_text="False while a player's result waits for a second player.")
    stacks = StackSerializer(many=True)
    difference = s.IntegerField(help_text="The chips counted, less those that the table was given.")


def chips_by_entry(stacks: list[dict[str, int]]) -> dict[int, int]:
    chips = {stack["entry"]: stack["chips"] for stack in stacks}
    if len(chips) < len(stacks):
        raise s.ValidationError({"stacks": _("Name each entry once.")})
    return chips


def _result_data(result: TableResult) -> dict[str, Any]:
    stacks = [{"entry": entry, "chips": chips} for entry, chips in result.stacks]
    return {"id": result.pk, "counts": result.counts, "stacks": stacks, "difference": result.difference}


@operation(AT_THE_TABLE, response=TableResultSerializer, tag="real cards")
def get_table_result(call: Call, table_id: int) -> dict[str, Any]:
    """The chips that were counted at a table that played with real cards."""
    table = get_object_or_404(querysets.tables(), pk=table_id)
    real_cards.require_scorer_or_player(table.tournament, real_cards.round_entries_at(table), call.by)
    if result := real_cards.result_of(table):
        return _result_data(result)
    raise Http404


@operation(
    AT_THE_TABLE,
    request=NewResultSerializer,
    response=TableResultSerializer,
    needs_key=True,
    tag="real cards",
)
def submit_table_result(call: Call, table_id: int) -> dict[str, Any]:
    """Send every seat's chips.

    A scorer's count at once. A player's count when a second player sends the same.
    """
    table, chips = get_object_or_404(querysets.tables(), pk=table_id), chips_by_entry(call.body.pop("stacks"))
    return _result_data(real_cards.submit_result(table, chips, by=call.by, **call.body))
