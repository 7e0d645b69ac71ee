"""Matching the played rounds to the plan that they came from, so that the rest of it can still be used.

That is far quicker than finding an equally good plan again by swaps.
"""

from collections.abc import Iterator, Sequence

from tournaments.planning.meetings import Tables
from tournaments.planning.problem import Plan

_STEPS = 400_000
_Place = tuple[int, int]
"""A round and a table in it."""


def recognise(plan: Plan, played: Sequence[Tables]) -> dict[int, int]:
    """The player who had each number in the plan, or {} if the first round does not match it.

    Later rounds may have been changed, so they are dropped, the last first, until the others match.
    """
    for rounds in range(len(played), 0, -1):
        if assigned := _Matching(plan[:rounds], played[:rounds]).complete(_STEPS // len(played)):
            return assigned
    return {}


class _Matching:
    """Those who shared a played table must share a planned one, and the others must not."""

    def __init__(self, plan: Plan, played: Sequence[Tables]) -> None:
        self._plan = plan
        self._planned = [{part: i for i, table in enumerate(tables) for part in table} for tables in plan]
        self._places: dict[int, list[_Place]] = {player: [] for table in played[0] for player in table}
        self._sat_at: dict[_Place, list[int]] = {}
        for round_, tables in enumerate(played):
            for index, table in enumerate(tables):
                self._sat_at[round_, index] = [player for player in table if player in self._places]
                for player in self._sat_at[round_, index]:
                    self._places[player].append((round_, index))
        self._known_tables = dict.fromkeys(self._places, 0)
        self._table_for: dict[_Place, int] = {}
        self._taken: set[_Place] = set()
        self._assigned: dict[int, int] = {}

    def complete(self, steps: int) -> dict[int, int]:
        """Search depth first, always assigning the player with the fewest choices."""
        unassigned = dict.fromkeys(self._places)
        trail: list[tuple[int, Iterator[bool]]] = []
        while unassigned and steps > 0:
            player = max(unassigned, key=self._known_tables.__getitem__)
            del unassigned[player]
            trail.append((player, self._assign_each_way(player)))
            steps -= len(self._places) // 4 + 4 * len(self._plan)
            while not next(trail[-1][1], False):
                unassigned[trail.pop()[0]] = None
                if not trail:
                    return {}
        return {} if unassigned else self._assigned

    def _assign_each_way(self, player: int) -> Iterator[bool]:
        """Give the player each possible number in turn, undoing it before the next."""
        known = [(r, self._table_for[r, i]) for r, i in self._places[player] if (r, i) in self._table_for]
        unknown = [place for place in self._places[player] if place not in self._table_for]
        for part in self._plan[known[0][0]][known[0][1]] if known else self._planned[0]:
            if part in self._assigned or any(self._planned[r][part] != table for r, table in known):
                continue
            claims = {(r, i): self._planned[r][part] for r, i in unknown}
            if any(
                (r, table) in self._taken or len(self._plan[r][table]) < len(self._sat_at[r, i])
                for (r, i), table in claims.items()
            ):
                continue
            self._assigned[part] = player
            for place, table in claims.items():
                self._table_for[place] = table
                self._taken.add((place[0], table))
                self._count_known(place, 1)
            yield True
            del self._assigned[part]
            for place, table in claims.items():
                del self._table_for[place]
                self._taken.remove((place[0], table))
                self._count_known(place, -1)

    def _count_known(self, place: _Place, change: int) -> None:
        for player in self._sat_at[place]:
            self._known_tables[player] += change
