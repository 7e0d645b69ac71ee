"""A new tournament with the settings of another."""

from datetime import datetime
from typing import Any

from league.players.roles import Actor
from tournaments.events.models import Tournament
from tournaments.events.scheduling import SETTINGS, schedule


def copy_tournament(source: Tournament, starts_at: datetime, *, by: Actor, **changes: Any) -> Tournament:
    """It has no entries and its own draw, and counts in the open season if its source counted in any."""
    settings = {name: getattr(source, name) for name in SETTINGS}
    if source.season_id is not None:
        del settings["season"]
    return schedule(by=by, **settings | changes | {"starts_at": starts_at})
