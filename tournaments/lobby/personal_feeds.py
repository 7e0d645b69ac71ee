"""What a signed-in player is told on any page: where their table is, and what comes next."""

from collections.abc import Callable, Collection
from typing import Any

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, version_now
from tournaments.events.models import Entry, Tournament
from tournaments.tables.models import Seat


def _open_seats(player_id: int) -> QuerySet[Seat]:
    seats = Seat.objects.filter(participant__player_id=player_id, table__closed=False)
    wanted = ("position", "table__number", "table__label", "table__real_cards", "participant__former_holder")
    return seats.select_related("table", "participant").only(*wanted).order_by("-table_id")


def _coming_entries(player_id: int) -> QuerySet[Entry]:
    entries = Entry.objects.filter(
        ~Q(tournament__kind=Tournament.Kind.PRACTICE),
        player_id=player_id,
        disqualified=False,
        status__in=Entry.CURRENT,
        tournament__finished_at=None,
    )
    return entries.select_related("tournament").order_by("tournament__starts_at")


def seat_context(player_id: int) -> dict[str, Any]:
    return {"seat": _open_seats(player_id).first()}


def next_step_context(player_id: int) -> dict[str, Any]:
    """Their seat, and their entry in the soonest tournament that is not over."""
    return {**seat_context(player_id), "entry": _coming_entries(player_id).first()}


def personal_feed(name: str, template: str, context: Callable[[int], dict[str, Any]]) -> Feed:
    """A feed on a player's topic, rendered for that player alone."""

    def render(player_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
        version, frames = version_now(), {}
        values = context(player_id)
        for viewer in viewers:
            if viewer.player_id == player_id:
                with translation.override(viewer.language):
                    html = render_to_string(template, values | {"device": viewer.device})
                    frames[viewer] = Frame(version, html)
        return frames

    return Feed(name, "player", render, personal=True)
