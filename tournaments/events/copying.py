"""A new tournament with the settings of another."""

from datetime import datetime
from typing import Any

from league.players.roles import Actor
from tournaments.events.models import Tournament
from tournaments.events.names import name_after_change
from tournaments.events.scheduling import SETTINGS, schedule
from tournaments.events.seasons import OPEN_SEASON, SeasonChoice, choice_of


def copy_tournament(source: Tournament, starts_at: datetime, *, by: Actor, **changes: Any) -> Tournament:
    """It has no entries and its own draw. A season that was chosen by hand stays, while it is open."""
    settings: dict[str, Any] = {name: getattr(source, name) for name in SETTINGS} | {
        "name": name_after_change(source, source.game, starts_at),
        "house_rules": source.own_rules,
        "season": season_for_copy(source),
        "starts_at": starts_at,
    }
    return schedule(by=by, **settings | changes)


def season_for_copy(source: Tournament) -> SeasonChoice:
    return OPEN_SEASON if source.season and source.season.is_closed else choice_of(source)
