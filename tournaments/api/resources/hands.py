from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from tournaments.api.protocol.access import ANYONE
from tournaments.api.protocol.fields import Id
from tournaments.api.protocol.operations import Call, operation
from tournaments.api.protocol.paging import Listing, Paging
from tournaments.api.resources.hand_views import HandView, names_of, tell
from tournaments.disputes.listing import void_hands
from tournaments.events.played_hands import (
    count_played_hands,
    hands_with_ids,
    played_hand_ids,
    played_hands,
    tables_hidden_from,
)
from tournaments.tables.models import Hand as HandRow
from tournaments.tables.models import Move as MoveRow
from tournaments.tables.models import Table
from tournaments.tables.seeing import ShownHand, past_views


class Hand(HandView):
    id = s.IntegerField()
    table = s.IntegerField()
    number = s.IntegerField(help_text="At its table, from 1.")
    started_at = s.DateTimeField()
    ended_at = s.DateTimeField()
    void = s.BooleanField(help_text="A ruling has voided it.")


class HandFilters(Paging):
    tournament = Id()
    table = Id(source="table_id")
    player = Id()


class Move(s.Serializer):
    number = s.IntegerField()
    seat = s.IntegerField()
    move = s.CharField(source="name")
    amount = s.IntegerField(allow_null=True)
    how = s.ChoiceField(MoveRow.How.values)
    at = s.DateTimeField()


def _seen(hands: list[HandRow], call: Call) -> list[dict[str, Any]]:
    """Never the rows themselves, which hold the decks."""
    names = names_of(pk for hand in hands for pk in hand.players)
    hidden = _hidden_tables(hands, call)
    sights = [
        ShownHand(hand).seen_by(call.player_id, own_cards=hand.table_id not in hidden) for hand in hands
    ]
    void = set(void_hands().filter(hand__in=hands))
    return [
        {"id": hand.pk, "table": hand.table_id, "number": hand.number}
        | {"started_at": hand.started_at, "ended_at": hand.ended_at, "void": hand.pk in void}
        | tell(sight.view, hand.players, names)
        for hand, sight in zip(hands, sights, strict=True)
    ]


def _hidden_tables(hands: list[HandRow], call: Call) -> set[int]:
    played_at = {hand.table_id for hand in hands if call.player_id and call.player_id in hand.players}
    return tables_hidden_from(call.device, played_at) if played_at else set()


@operation(ANYONE, lists=Hand, filters=HandFilters)
def list_hands(call: Call) -> Listing:
    """Finished hands in order of dealing, each as the caller saw it end."""
    total = None if call.filters else count_played_hands()
    if tournament_id := call.filters.pop("tournament", None):
        # Given a join in place of the ids, PostgreSQL may walk through every hand to find these.
        tables = Table.objects.filter(rounds__tournament=tournament_id)
        call.filters["table__in"] = list(tables.values_list("pk", flat=True))
    ids: QuerySet[Any, int]
    if player_id := call.filters.pop("player", None):
        ids = played_hand_ids(player_id, **call.filters)
    else:
        ids = played_hands().filter(**call.filters).order_by("pk").values_list("pk", flat=True)
    return Listing(ids, lambda page: _seen(hands_with_ids(page), call), total)


@operation(ANYONE, gives=Hand)
def get_hand(call: Call, hand_id: int) -> dict[str, Any]:
    """A finished hand, as the caller saw it end."""
    return _seen([get_object_or_404(played_hands(), pk=hand_id)], call)[0]


@operation(ANYONE, lists=HandView)
def list_hand_steps(call: Call, hand_id: int) -> Listing:
    """A finished hand at the deal and after each move, as the caller saw it then."""
    hand = get_object_or_404(played_hands(), pk=hand_id)
    views = past_views(hand, call.player_id, own_cards=not _hidden_tables([hand], call))
    names = names_of(hand.players)
    return Listing(views, lambda page: [tell(view, hand.players, names) for view in page])


@operation(ANYONE, lists=Move)
def list_hand_moves(call: Call, hand_id: int) -> QuerySet[MoveRow]:
    """A finished hand's moves."""
    return get_object_or_404(played_hands(), pk=hand_id).moves.order_by("number")
