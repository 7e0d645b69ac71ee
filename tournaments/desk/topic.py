"""What one of the staff's jobs puts on the desk: its pages, and what is waiting in it."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from league.players.models import User


class Link(NamedTuple):
    label: "StrOrPromise"
    url: str


class Waiting(NamedTuple):
    title: str
    detail: str
    link: Link
    urgent: bool = False


def nothing(user: "User") -> tuple[()]:
    return ()


class Topic(NamedTuple):
    """`links` and `waiting` are asked for every member of staff, so each checks the role itself."""

    title: "StrOrPromise"
    """Topics of one title share a section of the menu."""
    models: tuple[str, ...] = ()
    """As `app.model`, or `app` for all the rest of an app's. Each is listed for those who may view it."""
    links: Callable[["User"], Iterable[Link]] = nothing
    """Pages that are no model's list. Asked on every admin page, so it should make no query."""
    waiting: Callable[["User"], Iterable[Waiting]] = nothing
