"""The admin pages for members, staff and the club's settings."""

from league.players.admin import club, players, staff

__all__ = ["club", "players", "staff"]
