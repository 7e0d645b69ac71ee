from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.players.models import Player
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import ANYONE, ORGANISER, signed_in
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer
from tournaments.events import add_ons, entries, organiser_actions
from tournaments.events.models import Entry

PLAYER_OR_ORGANISER = signed_in("the player or the organiser")


class EntrySerializer(s.Serializer):
    id = s.IntegerField()
    tournament = s.IntegerField(source="tournament_id")
    player = PlayerNameSerializer()
    team = s.IntegerField(source="team_id", allow_null=True, help_text="Whom they play for on this night.")
    guest = s.BooleanField(source="player.is_event_guest")
    status = s.ChoiceField(Entry.Status.values)
    disqualified = s.BooleanField()
    checked_in = s.SerializerMethodField(help_text="Null but for staff and the player.")
    rebuys = s.SerializerMethodField(help_text="Null but for staff and the player.")

    def get_checked_in(self, entry: Entry) -> bool | None:
        return entry.checked_in if self._is_open_to_caller(entry) else None

    def get_rebuys(self, entry: Entry) -> int | None:
        return entry.rebuys if self._is_open_to_caller(entry) else None

    def _is_open_to_caller(self, entry: Entry) -> bool:
        call: Call = self.context["call"]
        return call.has_role() or call.player_id == entry.player_id


class EntryFiltersSerializer(PagingSerializer):
    tournament = IdField(source="tournament_id")
    player = IdField(source="player_id")
    status = s.ChoiceField(Entry.Status.values)


class NewEntrySerializer(InputSerializer):
    tournament = IdField()
    player = IdField(required=False, help_text="The caller, unless given.")


class PresenceSerializer(InputSerializer):
    present = s.BooleanField(default=True, help_text="False undoes a check-in.")


class DestinationSerializer(InputSerializer):
    table = IdField()
    chips = s.IntegerField(min_value=0, required=False, help_text="With real cards, what they take along.")


class LeavingSerializer(InputSerializer):
    left_early = s.BooleanField(
        required=False, help_text="The organiser's, with real cards: they did not finish the open round."
    )


def visible(call: Call) -> QuerySet[Entry]:
    """As on the pages, only staff and the player see an entry that was cancelled or not checked in."""
    public = Q(status__in=[*Entry.IN_THE_FIELD, Entry.Status.WAITING])
    return querysets.entries().filter(Q() if call.has_role() else public | Q(player=call.player_id or 0))


def find(call: Call, entry_id: int) -> Entry:
    return get_object_or_404(visible(call), pk=entry_id)


@operation(ANYONE, response_item=EntrySerializer, filters=EntryFiltersSerializer)
def list_entries(call: Call) -> QuerySet[Entry]:
    """Entries, in the order in which they were made.

    Only staff and the player see one that was cancelled or did not check in.
    """
    return visible(call).filter(**call.filters).order_by("entered_at", "pk")


@operation(
    PLAYER_OR_ORGANISER, request=NewEntrySerializer, response=EntrySerializer, creates=True, needs_key=True
)
def enter(call: Call) -> Entry:
    """Enter a tournament and pay the buy-in, or join its waiting list."""
    tournament = querysets.get_for_field(querysets.tournaments(), "tournament", call.body["tournament"])
    if not (player_id := call.body.get("player", call.player_id)):
        raise s.ValidationError({"player": _("Say which player to enter.")})
    player = querysets.get_for_field(Player.objects.people(), "player", player_id)
    return entries.enter(tournament, player, by=call.by)


@operation(ANYONE, response=EntrySerializer)
def get_entry(call: Call, entry_id: int) -> Entry:
    """One entry."""
    return find(call, entry_id)


@operation(PLAYER_OR_ORGANISER, request=PresenceSerializer, response=EntrySerializer, needs_key=True)
def check_in(call: Call, entry_id: int) -> Entry:
    """Note that the player is in the room. After the start this is a late entry."""
    return entries.check_in(find(call, entry_id), by=call.by, **call.body)


@operation(PLAYER_OR_ORGANISER, request=LeavingSerializer, response=EntrySerializer, needs_key=True)
def withdraw(call: Call, entry_id: int) -> Entry:
    """Leave the tournament. Whoever has not yet sat down is refunded.

    With real cards it takes effect after the round, unless the player `left_early`.
    """
    return entries.withdraw(find(call, entry_id), by=call.by, **call.body)


@operation(PLAYER_OR_ORGANISER, response=EntrySerializer, needs_key=True)
def rebuy(call: Call, entry_id: int) -> Entry:
    """Pay the buy-in again, for a new stack after losing every chip."""
    return entries.rebuy(find(call, entry_id), by=call.by)


@operation(PLAYER_OR_ORGANISER, response=EntrySerializer, needs_key=True)
def add_on(call: Call, entry_id: int) -> Entry:
    """Buy the add-on. Its chips reach the stack between hands."""
    return add_ons.add_on(find(call, entry_id), by=call.by)


@operation(ORGANISER, request=DestinationSerializer, needs_key=True)
def reseat(call: Call, entry_id: int) -> None:
    """Move the player to another table, with their stack, once their hand is over.

    With real cards they move at once, and `chips` is needed. Naming their new table again corrects it.
    """
    entry = find(call, entry_id)
    table = querysets.get_for_field(querysets.tables(), "table", call.body["table"])
    organiser_actions.move_player(entry, table, by=call.by, chips=call.body.get("chips"))
