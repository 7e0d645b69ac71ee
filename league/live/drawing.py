"""The part of streaming that reads the database. It runs on the hub's threads, never on the event loop."""

import json
from collections.abc import Collection
from contextlib import nullcontext
from typing import NamedTuple

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404
from django.utils import timezone

from league.live.feeds import Feed, Frame, club_time_zone
from league.live.tickets import Ticket


def event(name: str, **data: object) -> bytes:
    return f"event: {name}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


class Drawn(NamedTuple):
    frame: Frame
    event: bytes


def draw_events(feed: Feed, topic_id: int, tickets: Collection[Ticket]) -> dict[Ticket, Drawn]:
    """One drawing, and one encoding, for each distinct viewer."""
    keys = {ticket.viewer: ticket.key for ticket in tickets}
    try:
        with timezone.override(club_time_zone()) if feed.shows_local_time else nullcontext():
            frames = feed.draw(topic_id, list(keys))
    except (ObjectDoesNotExist, Http404):
        return {}
    drawn = {
        viewer: Drawn(frame, event("frame", key=key, version=frame.version, html=frame.html))
        for viewer, key in keys.items()
        if (frame := frames.get(viewer))
    }
    return {ticket: drawn[ticket.viewer] for ticket in tickets if ticket.viewer in drawn}
