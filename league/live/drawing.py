"""The part of streaming that reads the database. It runs on the hub's threads, never on the event loop."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import NamedTuple

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404
from django.utils import timezone

from league.live.feeds import Feed, Frame, Frames, Viewer, club_time_zone
from league.live.tickets import Ticket, current_seals


def event(name: str, **data: object) -> bytes:
    return f"event: {name}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


class Order(NamedTuple):
    feed: Feed
    topic_id: int
    tickets: Collection[Ticket]
    session_keys: Collection[str]
    """Of the streams whose tickets are sealed."""


class Drawn(NamedTuple):
    frame: Frame
    event: bytes


class Filled(NamedTuple):
    events: dict[Ticket, Drawn]
    seals: dict[str, str]
    """By session key."""


def fill_orders(orders: Sequence[Order]) -> list[Filled]:
    """One drawing, and one encoding, for each distinct viewer."""
    wanted: defaultdict[Feed, defaultdict[int, set[Viewer]]] = defaultdict(lambda: defaultdict(set))
    for order in orders:
        wanted[order.feed][order.topic_id].update(ticket.viewer for ticket in order.tickets)
    frames = {feed: _draw(feed, viewers) for feed, viewers in wanted.items()}
    # After the drawing, so that nothing dealt after a sign-out can reach that phone.
    seals = current_seals({key for order in orders for key in order.session_keys})
    return [Filled(_encode(one.tickets, frames[one.feed].get(one.topic_id, {})), seals) for one in orders]


def _draw(feed: Feed, viewers: Mapping[int, Collection[Viewer]]) -> Mapping[int, Frames]:
    """A topic that is gone is left out."""
    with timezone.override(club_time_zone()) if feed.shows_local_time else nullcontext():
        if feed.draw_many:
            return feed.draw_many(viewers)
        frames = {}
        for topic_id in viewers:
            with suppress(ObjectDoesNotExist, Http404):
                frames[topic_id] = feed.draw(topic_id, viewers[topic_id])
        return frames


def _encode(tickets: Collection[Ticket], frames: Frames) -> dict[Ticket, Drawn]:
    drawn = {
        viewer: Drawn(frame, event("frame", key=key, version=frame.version, html=frame.html))
        for viewer, key in {ticket.viewer: ticket.key for ticket in tickets}.items()
        if (frame := frames.get(viewer))
    }
    return {ticket: drawn[ticket.viewer] for ticket in tickets if ticket.viewer in drawn}
