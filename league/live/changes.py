"""Telling open pages that something changed."""

from django.conf import settings
from django.db import transaction

from league.live.hub import hub
from league.live.relay import publisher


def changed(*topics: str) -> None:
    """Announce the topics after the commit, with no lock held."""
    transaction.on_commit(lambda: announce(*topics), robust=True)


def announce(*topics: str) -> None:
    """Returns at once: drawing, and talking to Redis, happen on other threads."""
    if settings.REDIS_URL:
        publisher(settings.REDIS_URL).publish(topics)
    else:
        hub.notify(topics)
