"""Who is in which division of a season, and so whom a night counts for."""

from functools import cached_property

from league.seasons.models import Division, Season


class Lineup:
    """It is false for a season without divisions."""

    def __init__(self, season: Season | None) -> None:
        self.season = season
        self.divisions = {one.number: one for one in season.divisions.all()} if season else {}

    def __bool__(self) -> bool:
        return bool(self.divisions)

    @property
    def lowest(self) -> int:
        return len(self.divisions)

    @cached_property
    def placed(self) -> dict[int, int]:
        """By player id. The players of a division that was removed are in the lowest, until it is back."""
        if not (self.season and self.divisions):
            return {}
        placements = self.season.placements.values_list("player", "division")
        return {pk: min(number, self.lowest) for pk, number in placements}

    def number_of(self, player_id: int) -> int | None:
        return self.placed.get(player_id, self.lowest) if self else None

    def division(self, number: int | None) -> Division | None:
        """None for a night that feeds them all, and for any line or night of a season without divisions."""
        return self.divisions.get(number or 0)

    def feeds(self, number: int | None, night_division: int | None) -> bool:
        return self.division(night_division) is None or number == night_division

    def counts_for(self, player_id: int, night_division: int | None) -> bool:
        return self.feeds(self.number_of(player_id), night_division)
