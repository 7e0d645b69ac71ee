"""What a live part of a page is: a feed that is drawn again whenever its topic changes.

A topic is `"KIND:ID"`, such as `"table:7"`. A change carries only that name. Each web process then
draws the feeds that its own pages have open, so no card passes through a broker.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple


class Viewer(NamedTuple):
    player_id: int | None
    """Never a seat, since seats are reused. None for a visitor, and in every feed that is not personal."""
    language: str


class Frame(NamedTuple):
    version: int
    """A page keeps the higher of two."""
    html: str


class Feed(NamedTuple):
    name: str
    topic_kind: str
    draw: Callable[[int, Collection[Viewer]], Mapping[Viewer, Frame]]
    """Given the topic's id, draws a frame for each viewer, in that viewer's language."""
    personal: bool = False
    min_interval: float = 0.0
    """Seconds between two drawings for one topic. Changes in between are drawn together."""


FEEDS: dict[str, Feed] = {}


def register(feed: Feed) -> None:
    FEEDS[feed.name] = feed
