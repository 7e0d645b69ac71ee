"""Reading the club's own settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.db import transaction

from league.audit.models import AuditEntry
from league.live.jobs import require_no_import
from league.players.models import Club
from league.prepared import prepared

T = TypeVar("T")
PLANNING_TRIES = 3
ABOUT_PLAY = ("events.entry", "events.tournament", "tables.table", "disputes.dispute")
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


@contextmanager
def locked_with(plan: Callable[[], T]) -> Iterator[T]:
    """A transaction under the club's lock, given an import's plan that still holds.

    Planning takes seconds, so it is done before the lock, and again if the trail shows an act meanwhile.
    """
    acts = AuditEntry.objects.exclude(subject_type__in=ABOUT_PLAY)
    for tries_left in reversed(range(PLANNING_TRIES)):
        require_no_import()
        seen, made = acts.count(), plan()
        with transaction.atomic():
            lock_club()
            require_no_import()
            if acts.count() == seen:
                yield made
                return
            if not tries_left:
                yield plan()
