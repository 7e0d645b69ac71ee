from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.players.roles import Role
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import ORGANISER, signed_in
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer
from tournaments.disputes import opening, permissions
from tournaments.disputes import permissions as disputes_permissions
from tournaments.disputes.models import MAX_TEXT_LENGTH, Dispute
from tournaments.events.models import Entry, Round
from tournaments.events.querysets import played_hands

PARTIES = signed_in("referees, the organiser, the player who opened it and a member named to rule on it")


class DisputeSerializer(s.Serializer):
    id = s.IntegerField()
    tournament = s.IntegerField(source="tournament_id")
    entry = s.IntegerField(source="entry_id")
    player = PlayerNameSerializer(source="entry.player")
    round = s.IntegerField(source="round.number")
    table = s.IntegerField(source="table_id", allow_null=True)
    hand = s.IntegerField(source="hand_id", allow_null=True, help_text="Null if it is about a result.")
    complaint = s.CharField(allow_blank=True)
    status = s.ChoiceField(Dispute.Status.values)
    opened_at = s.DateTimeField()
    arbiter = PlayerNameSerializer(allow_null=True, help_text="The member named to rule on this one case.")


class DisputeFiltersSerializer(PagingSerializer):
    tournament = IdField(source="tournament_id")
    status = s.ChoiceField(Dispute.Status.values)


class NewDisputeSerializer(InputSerializer):
    entry = IdField()
    hand = IdField(required=False)
    round = IdField(
        required=False, help_text="For a result: its round's number. The last played, unless given."
    )
    complaint = s.CharField(max_length=MAX_TEXT_LENGTH, allow_blank=True, default="")


class ArbiterSerializer(InputSerializer):
    player = IdField(allow_null=True, help_text="Null takes the naming back.")


class HandRecordSerializer(s.Serializer):
    record = s.DictField(help_text="With the decks, in the format that `trikon replay` reads.")


def visible(call: Call) -> QuerySet[Dispute]:
    disputes = Dispute.objects.select_related("entry__player", "round", "arbiter")
    if call.has_role(Role.REFEREE, Role.ORGANISER):
        return disputes
    return disputes.filter(Q(entry__player=call.player_id or 0) | Q(arbiter=call.player_id or 0))


def find(call: Call, dispute_id: int) -> Dispute:
    return get_object_or_404(visible(call), pk=dispute_id)


def round_from_body(tournament_id: int, body: dict[str, Any]) -> Round | None:
    if "round" not in body:
        return None
    if round := Round.objects.filter(tournament=tournament_id, number=body["round"]).first():
        return round
    raise s.ValidationError({"round": _("Choose a round of this tournament that has started.")})


@operation(PARTIES, response_item=DisputeSerializer, filters=DisputeFiltersSerializer)
def list_disputes(call: Call) -> QuerySet[Dispute]:
    """The disputes that the caller has a part in, oldest first."""
    return visible(call).filter(**call.filters).order_by("pk")


@operation(
    signed_in("the player or the organiser"),
    request=NewDisputeSerializer,
    response=DisputeSerializer,
    creates=True,
    needs_key=True,
)
def open_dispute(call: Call) -> Dispute:
    """Dispute a hand or a result. The prizes of the players at that table are then held."""
    entries = Entry.objects.filter(tournament__kind__in=querysets.KINDS_ON_RECORD)
    entry = querysets.get_for_field(entries, "entry", call.body["entry"])
    hand = querysets.get_for_optional_field(played_hands(), "hand", call.body)
    round = round_from_body(entry.tournament_id, call.body)
    return opening.open_dispute(entry, by=call.by, complaint=call.body["complaint"], hand=hand, round=round)


@operation(PARTIES, response=DisputeSerializer)
def get_dispute(call: Call, dispute_id: int) -> Dispute:
    """One dispute."""
    return find(call, dispute_id)


@operation(signed_in("the player who opened it"), response=DisputeSerializer, needs_key=True)
def withdraw_dispute(call: Call, dispute_id: int) -> Dispute:
    """Take a dispute back, which frees the prizes that it held."""
    opening.withdraw_dispute(find(call, dispute_id), by=call.by)
    return find(call, dispute_id)


@operation(ORGANISER, request=ArbiterSerializer, response=DisputeSerializer)
def name_arbiter(call: Call, dispute_id: int) -> Dispute:
    """Name an uninvolved member to rule on this one case."""
    dispute = find(call, dispute_id)
    permissions.name_arbiter(
        dispute, querysets.get_for_optional_field(querysets.players(), "player", call.body), by=call.by
    )
    return find(call, dispute_id)


@operation(signed_in("whoever may rule on it"), response=HandRecordSerializer)
def get_hand_record(call: Call, dispute_id: int) -> dict[str, Any]:
    """The disputed hand with its hidden cards, while the dispute is open. The look is recorded."""
    return {"record": disputes_permissions.hand_record(find(call, dispute_id), by=call.by)}
