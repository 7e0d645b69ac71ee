"""A hand as one viewer may see it. Every card in the API passes through here, from `tables.seeing`."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as s

from games.text import Text
from games.view import View
from league.players.models import Player
from tournaments.api.protocol.fields import PlayerName

Names = Mapping[int, str]
"""Public names, by player id."""


class HandSeat(s.Serializer):
    seat = s.IntegerField(help_text="From 0.")
    player = PlayerName()
    stack = s.IntegerField(help_text="Chips behind: what is staked or in the pot is not counted.")
    cards = s.ListField(
        child=s.CharField(allow_null=True), help_text="Such as `Td`. Null is a card that lies face down."
    )
    worth = s.CharField(allow_null=True, help_text="In words, for people.")
    bet = s.IntegerField()
    status = s.CharField(allow_null=True, help_text="In words, for people.")
    out = s.BooleanField(help_text="Has passed, folded, gone bust or stayed out of the svara.")
    net = s.IntegerField(allow_null=True, help_text="Chips won or lost, once the hand is over.")


class LegalMove(s.Serializer):
    move = s.CharField()
    title = s.CharField()
    min_amount = s.IntegerField(allow_null=True, help_text="Null if the move takes no amount.")
    max_amount = s.IntegerField(allow_null=True)


class HandView(s.Serializer):
    your_seat = s.IntegerField(allow_null=True, help_text="Null unless the caller was dealt in.")
    dealer = s.IntegerField(help_text="The seat of the banker or dealer.")
    to_act = s.IntegerField(allow_null=True, help_text="Whose turn it is; null once the hand is over.")
    pot = s.IntegerField()
    seats = HandSeat(many=True, help_text="Those that were dealt in.")
    legal_moves = LegalMove(many=True, help_text="Empty unless it is the caller's turn.")
    story = s.ListField(child=s.CharField(), help_text="All that has happened, in sentences.")
    result = s.ListField(child=s.CharField(), help_text="Who won what, and why.")


def names_of(player_ids: Iterable[int | None]) -> Names:
    return dict(Player.objects.filter(pk__in={pk for pk in player_ids if pk}).values_list("pk", "label"))


def tell(view: View, players: Sequence[int | None], names: Names) -> dict[str, Any]:
    """The fields of `HandView`. `players` is who was dealt in, by seat."""
    by_seat = {seat: names[pk] for seat, pk in enumerate(players) if pk and pk in names}
    # A story repeats a few sentences, and each look-up in the catalogue costs more than filling one in.
    translate = cache(_)

    def words(text: Text | None) -> str | None:
        return text.render(translate, by_seat) if text else None

    seats = [
        seat._asdict()
        | {"player": {"id": players[seat.seat], "label": by_seat.get(seat.seat, "")}}
        | {"worth": words(seat.worth), "status": words(seat.status)}
        for seat in view.seats
        if seat.dealt_in
    ]
    legal_moves = [
        {"move": offer.name, "title": words(offer.label), "min_amount": least, "max_amount": most}
        for offer in view.offers
        for least, most in [offer.span or (None, None)]
    ]
    return {
        "your_seat": view.viewer,
        "dealer": view.dealer,
        "to_act": view.to_act,
        "pot": view.pot,
        "seats": seats,
        "legal_moves": legal_moves,
        "story": [words(line) for line in view.story],
        "result": [words(line) for line in view.result],
    }
