from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.refusals import Refused
from tournaments.api.protocol.access import ANYONE, ORGANISER
from tournaments.api.protocol.fields import Input, Moment, PlayerName
from tournaments.api.protocol.operations import Call, operation
from tournaments.api.resources.tournaments import RoundScore, find
from tournaments.events import directing, real_cards, scheduling
from tournaments.events.locking import lock_tournament
from tournaments.lobby.round_seating import Chair as ChairRow
from tournaments.lobby.round_seating import SeatedRound, seating_by_round


class Chair(s.Serializer):
    seat = s.SerializerMethodField(help_text="From 0.")
    player = PlayerName()
    result = RoundScore(allow_null=True)

    def get_seat(self, chair: ChairRow) -> int:
        return chair.number - 1


class RoundTable(s.Serializer):
    id = s.IntegerField(source="table_id", allow_null=True, help_text="Null while it is only planned.")
    number = s.IntegerField()
    seats = Chair(source="chairs", many=True)


class Round(s.Serializer):
    number = s.IntegerField(source="round.number")
    final = s.BooleanField(source="round.is_final")
    starts_at = s.DateTimeField(source="round.set_time", allow_null=True, help_text="If it has a set time.")
    started_at = s.DateTimeField(source="round.started_at", allow_null=True)
    ended_at = s.DateTimeField(source="round.ended_at", allow_null=True)
    tables = RoundTable(many=True)
    byes = PlayerName(many=True)


class RoundStart(Input):
    starts_at = Moment(allow_null=True, help_text="With null, it starts after the break.")


@operation(ANYONE, lists=Round)
def list_rounds(call: Call, tournament_id: int) -> list[SeatedRound]:
    """The rounds that have started and those that are planned, with who sits where."""
    return seating_by_round(find(tournament_id))


@operation(ORGANISER, takes=RoundStart)
def set_round_start(call: Call, tournament_id: int, number: int) -> None:
    """Give a later round a start time of its own."""
    scheduling.set_round_time(find(tournament_id), number, call.body["starts_at"], by=call.by)


@operation(ORGANISER)
def end_round(call: Call, tournament_id: int, number: int) -> None:
    """End the round once the hands in play are over."""
    directing.end_round_after_this_hand(find(tournament_id), number=number, by=call.by)


@operation(ORGANISER, needs_key=True)
def confirm_round(call: Call, tournament_id: int, number: int) -> None:
    """Close a round of real cards once every table's result counts."""
    if lock_tournament(find(tournament_id).pk).round_number != number:
        raise Refused(_("That is not the round in play."), "no_round")
    real_cards.confirm_round(find(tournament_id), by=call.by)
