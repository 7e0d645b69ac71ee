"""What a live part of a page is: a feed that is drawn again whenever its topic changes.

A topic is `"KIND:ID"`, such as `"table:7"`. A change carries only that name. Each web process then
draws the feeds that its own pages have open, so no card passes through a broker.

An app registers its feeds in its own `feeds` module, which is imported at the start.
"""

import time
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.module_loading import import_string


class Viewer(NamedTuple):
    player_id: int | None
    """Never a seat, since seats are reused. None for a visitor, and in every feed that is not personal."""
    language: str
    device: str = ""
    """Which of the player's browsers it is. Empty where there is no player."""


class Frame(NamedTuple):
    version: int
    """A page keeps the higher of two."""
    html: str


Frames = Mapping[Viewer, Frame]


class Feed(NamedTuple):
    name: str
    topic_kind: str
    draw: Callable[[int, Collection[Viewer]], Frames]
    """Given the topic's id, draws a frame for each viewer, in that viewer's language."""
    personal: bool = False
    min_interval: float = 0.0
    """Seconds between two drawings for one topic. Changes in between are drawn together."""
    staff_only: bool = False
    urgent: bool = False
    """Drawn on a thread of its own, so that it never queues behind standings or a crowd arriving."""
    shows_local_time: bool = True
    """If not, drawing it need not read the club's time zone."""
    draw_many: Callable[[Mapping[int, Collection[Viewer]]], Mapping[int, Frames]] | None = None
    """If several topics cost less together: as `draw`, by topic id, leaving out those that are gone."""


FEEDS: dict[str, Feed] = {}


def register(feed: Feed) -> None:
    FEEDS[feed.name] = feed


def template_feed(
    name: str,
    topic_kind: str,
    template: str,
    context: Callable[[int], Mapping[str, Any]],
    *,
    min_interval: float = 0.5,
    staff_only: bool = False,
) -> Feed:
    """A feed that is the same for everyone: the template, drawn once for each language."""

    def draw(topic_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
        version = version_now()
        frames = {}
        with timezone.override(club_time_zone()):
            for language in {viewer.language for viewer in viewers}:
                with translation.override(language):
                    frames[language] = Frame(version, render_to_string(template, dict(context(topic_id))))
        return {viewer: frames[viewer.language] for viewer in viewers}

    return Feed(name, topic_kind, draw, min_interval=min_interval, staff_only=staff_only)


def version_now() -> int:
    """A version for what has none of its own. Take it before reading, so that older data never wins."""
    return time.time_ns() // 1000


def is_members_only() -> bool:
    return bool(import_string(settings.TRIKON_CLUB)().members_only)


def club_time_zone() -> str:
    return str(import_string(settings.TRIKON_CLUB)().time_zone)
