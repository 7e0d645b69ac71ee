from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.ledger.posting import MAX_AMOUNT
from tournaments.api import finding
from tournaments.api.protocol.access import signed_in
from tournaments.api.protocol.fields import Id, Input
from tournaments.api.protocol.operations import Call, operation
from tournaments.events import real_cards
from tournaments.events.models import TableResult as ResultRow

AT_THE_TABLE = signed_in("staff, the night's scorers and the players at this table")


class Stack(Input):
    entry = Id()
    chips = s.IntegerField(min_value=0, max_value=MAX_AMOUNT)


class NewResult(Input):
    stacks = Stack(many=True)
    replaces = Id(required=False, help_text="The id of the result that this one corrects.")
    reason = s.CharField(max_length=300, default="", help_text="Staff's, for chips that do not add up.")


class TableResult(s.Serializer):
    id = s.IntegerField()
    counts = s.BooleanField(help_text="False while a player's result waits for a second player.")
    stacks = Stack(many=True)
    difference = s.IntegerField(help_text="The chips counted, less those that the table was given.")


def chips_by_entry(stacks: list[dict[str, int]]) -> dict[int, int]:
    chips = {stack["entry"]: stack["chips"] for stack in stacks}
    if len(chips) < len(stacks):
        raise s.ValidationError({"stacks": _("Name each entry once.")})
    return chips


def _shown(result: ResultRow) -> dict[str, Any]:
    stacks = [{"entry": entry, "chips": chips} for entry, chips in result.stacks]
    return {"id": result.pk, "counts": result.counts, "stacks": stacks, "difference": result.difference}


@operation(AT_THE_TABLE, gives=TableResult)
def get_table_result(call: Call, table_id: int) -> dict[str, Any]:
    """The chips that were counted at a table that played with real cards."""
    table = get_object_or_404(finding.tables(), pk=table_id)
    real_cards.require_a_say(table.rounds.get().tournament, real_cards.sittings_at(table), call.by)
    if result := real_cards.result_of(table):
        return _shown(result)
    raise Http404


@operation(AT_THE_TABLE, takes=NewResult, gives=TableResult, needs_key=True)
def submit_table_result(call: Call, table_id: int) -> dict[str, Any]:
    """Send every seat's chips.

    A scorer's count at once. A player's count when a second player sends the same.
    """
    table, chips = get_object_or_404(finding.tables(), pk=table_id), chips_by_entry(call.body.pop("stacks"))
    return _shown(real_cards.submit_result(table, chips, by=call.by, **call.body))
