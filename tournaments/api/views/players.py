from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from league.membership.joining import admit_member
from league.membership.retiring import bring_back, lock_member, retire
from league.players import members
from league.players.models import Player
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import ANYONE, ORGANISER, STAFF
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer


class PlayerSerializer(PlayerNameSerializer):
    team = s.IntegerField(source="team_id", allow_null=True)
    retired = s.BooleanField()


class MemberDetailsSerializer(InputSerializer):
    name = s.CharField(max_length=150, help_text="The real name, even if the club shows nicknames only.")
    nickname = s.CharField(max_length=60, allow_blank=True, default="")
    email = s.CharField(max_length=254, allow_blank=True, default="")
    phone = s.CharField(max_length=40, allow_blank=True, default="")


class MembershipSerializer(MemberDetailsSerializer):
    id = s.IntegerField(read_only=True)
    joined = s.DateField()
    retired = s.BooleanField()


class PlayerFiltersSerializer(PagingSerializer):
    search = s.CharField(max_length=200, allow_blank=True, help_text="Words of a name or nickname.")
    team = IdField(source="team_id")
    retired = s.BooleanField()


@operation(ANYONE, response_item=PlayerSerializer, filters=PlayerFiltersSerializer)
def list_players(call: Call) -> QuerySet[Player]:
    """The members, in order of id."""
    words = call.filters.pop("search", "")
    found = Player.objects.search(words, public=not call.has_role()) & querysets.players()
    return found.filter(**call.filters).order_by("pk")


@operation(
    ORGANISER, request=MemberDetailsSerializer, response=PlayerSerializer, creates=True, needs_key=True
)
def add_player(call: Call) -> Player:
    """Add a member, with the club's welcome chips."""
    return querysets.players().get(pk=admit_member(**call.body, by=call.by).pk)


@operation(ANYONE, response=PlayerSerializer)
def get_player(call: Call, player_id: int) -> Player:
    """One member, as the public sees them."""
    return get_object_or_404(querysets.players(), pk=player_id)


@operation(STAFF, response=MembershipSerializer)
def get_membership(call: Call, player_id: int) -> Player:
    """A member's real name and contact details."""
    return get_object_or_404(querysets.players(), pk=player_id)


@operation(ORGANISER, request=MembershipSerializer)
@transaction.atomic
def change_membership(call: Call, player_id: int) -> None:
    """Change a member's details, retire them or bring them back.

    Retiring revokes their link, and withdraws and refunds their coming entries. It is refused in play.
    """
    player, details = lock_member(get_object_or_404(querysets.players(), pk=player_id)), dict(call.body)
    retired = details.pop("retired", None)
    members.change_player(player, by=call.by, **details)
    if retired is not None:
        (retire if retired else bring_back)(player, by=call.by)
