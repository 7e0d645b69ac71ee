"""A night's guests and its sign-up link."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers as s

from league.membership import guests as membership
from league.players.models import Player
from league.sheets.reading import MAX_TEAM_LENGTH
from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ORGANISER
from tournaments.api.serializers import InputSerializer, PlayerNameSerializer
from tournaments.api.views.entries import EntrySerializer
from tournaments.api.views.tournaments import find
from tournaments.events import guests
from tournaments.events.models import Entry, SignUpLink


class NewGuestSerializer(InputSerializer):
    name = s.CharField(max_length=150)
    nickname = s.CharField(max_length=60, default="", allow_blank=True)
    email = s.EmailField(default="", allow_blank=True)
    phone = s.CharField(max_length=40, default="", allow_blank=True)
    club = s.CharField(
        max_length=MAX_TEAM_LENGTH, default="", allow_blank=True, help_text="Their home club's name."
    )


class SignUpLinkSerializer(s.Serializer):
    path = s.CharField(help_text="Put the site's address before it.")


def _link_data(link: SignUpLink) -> dict[str, Any]:
    return {"path": reverse("lobby:sign_up", args=[link.tournament_id, link.token])}


@operation(ORGANISER, response_item=EntrySerializer)
def list_guests(call: Call, tournament_id: int) -> QuerySet[Entry]:
    """The entries of the tournament's guests."""
    return guests.guest_entries(find(tournament_id)).select_related("player").order_by("entered_at", "pk")


@operation(ORGANISER, request=NewGuestSerializer, response=EntrySerializer, creates=True, needs_key=True)
def enter_guest(call: Call, tournament_id: int) -> Entry:
    """Add a new guest and enter them. The club pays their buy-in.

    A guest of an earlier night is entered by id, as a member is.
    """
    return guests.enter_guest(find(tournament_id), guests.GuestDetails(**call.body), by=call.by)


@operation(ORGANISER, response=PlayerNameSerializer)
def make_member(call: Call, player_id: int) -> Player:
    """Make a guest a member, with the welcome chips. Their results then count in the open seasons."""
    return membership.make_member(get_object_or_404(Player.objects.people(), pk=player_id), by=call.by)


@operation(ORGANISER, response=SignUpLinkSerializer)
def get_sign_up_link(call: Call, tournament_id: int) -> dict[str, Any]:
    """The link by which guests enter themselves."""
    if link := guests.link_of(find(tournament_id)):
        return _link_data(link)
    raise Http404


@operation(ORGANISER, response=SignUpLinkSerializer)
def make_sign_up_link(call: Call, tournament_id: int) -> dict[str, Any]:
    """Make the sign-up link. If there is one, it stays."""
    return _link_data(guests.open_sign_up(find(tournament_id), by=call.by))


@operation(ORGANISER)
def revoke_sign_up_link(call: Call, tournament_id: int) -> None:
    """Stop the sign-up link. Whoever has signed up stays entered."""
    guests.revoke_sign_up(find(tournament_id), by=call.by)
