"""The club's own settings."""

from league.players.models import Club


def current_club() -> Club:
    """The club, or an unsaved one with the defaults until the first start is done."""
    return Club.objects.first() or Club(name="Trikon")
