"""Levels: stakes that rise as time passes or hands are played."""

from datetime import datetime, timedelta
from typing import NamedTuple

from games.protocols import RuleValue
from tournaments.events.models import Tournament

DEFAULT_MULTIPLIERS = (1, 2, 3, 5, 8)
"""The default levels, as multiples of the house rules' ante or smallest stake."""
MAX_DOUBLINGS = 20


class Level(NamedTuple):
    number: int
    stake: int
    next_stake: int
    rebuys_open: bool


def current_level(tournament: Tournament) -> Level | None:
    if not (tournament.is_running and tournament.format_rules.uses("levels")):
        return None
    number = max(tournament.level, 1)
    rebuys_open = tournament.max_rebuys > 0 and number <= tournament.open_until_level
    return Level(number, stake_at(tournament, number), stake_at(tournament, number + 1), rebuys_open)


def stake_at(tournament: Tournament, level: int) -> int:
    """The ante or smallest stake of a level, counted from 1."""
    game = tournament.engine
    stakes: list[int] = tournament.levels or [
        times * game.base_stake(game.parse_rules(tournament.rules)) for times in DEFAULT_MULTIPLIERS
    ]
    if level <= len(stakes):
        return stakes[max(level, 1) - 1]
    # Doubling stops only where it could no longer matter: past all the chips of any field.
    return min(stakes[-1] << min(level - len(stakes), 64), tournament.starting_chips << MAX_DOUBLINGS)


def level_rules(tournament: Tournament) -> dict[str, RuleValue]:
    return tournament.engine.rules_for_level(tournament.rules, stake_at(tournament, tournament.level))


def raise_level(tournament: Tournament, hands_played: int, now: datetime) -> None:
    """Move on when the level's time or hands are up. `hands_played` is the most at any one table."""
    length = timedelta(minutes=tournament.level_minutes or 0)
    hands = tournament.level_hands
    if tournament.level == 0 or (hands and hands_played - tournament.level_began_at_hand >= hands):
        tournament.level += 1
        tournament.level_began_at_hand = hands_played
        tournament.level_ends_at = now + length if length else None
    while tournament.level_ends_at is not None and tournament.level_ends_at <= now:
        tournament.level += 1
        tournament.level_began_at_hand = hands_played
        tournament.level_ends_at += length
