"""Reading the club's own settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from league.players.models import Club
from league.prepared import prepared

_remembered: ContextVar[list[Club] | None] = ContextVar("club", default=None)
_clubs = prepared(Club.objects.all)


def current_club() -> Club:
    """The club, or an unsaved one with the defaults until the first start is done."""
    memory = _remembered.get()
    if memory:
        return memory[0]
    club = next(iter(_clubs()), None) or Club(name="Trikon")
    if memory is not None:
        memory.append(club)
    return club


@contextmanager
def remembering_club() -> Iterator[None]:
    """Read the club at most once in this block: a request, or a task.

    Nothing is kept for longer, so a change made by another process shows at once.
    """
    token = _remembered.set([])
    try:
        yield
    finally:
        _remembered.reset(token)


def forget_club() -> None:
    if memory := _remembered.get():
        memory.clear()


def lock_club() -> Club:
    """Queue up changes whose rules span rows: namesakes, the last organiser, opening a missing season."""
    return Club.objects.select_for_update(no_key=True).first() or Club(name="Trikon")
