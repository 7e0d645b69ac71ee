"""Seasons with divisions, written as `divide(season, "A B")` for A and B above everyone else."""

from league.seasons.divisions.editing import place_players, set_divisions
from league.seasons.divisions.zones import division_tables
from league.seasons.models import Division
from tests.league.seasons.past import member

NAMES = ("Gold", "Silver", "Bronze")


def divisions(count, moving=1):
    return [Division(name=name, going_up=moving, going_down=moving) for name in NAMES[:count]]


def divide(season, *higher, moving=1):
    set_divisions(season, divisions(len(higher) + 1, moving), by=None)
    numbers = {member(name).pk: number for number, names in enumerate(higher, 1) for name in names.split()}
    place_players(season, numbers, by=None)


def zones(season):
    """Such as `A B↓ | C↑:won_tie D:lost_tie`."""
    arrows = {"up": "↑", "down": "↓", "": ""}
    return " | ".join(
        " ".join(m.line.player.name + arrows[m.zone] + (m.reason and f":{m.reason}") for m in table.moves)
        for table in division_tables(season)
    )
