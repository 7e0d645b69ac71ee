"""Seating for one Swiss round: first the fewest repeats, then neighbours in the standings together."""

from collections.abc import Collection, Sequence

from tournaments.planning.first_seats import order_seats
from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound
from tournaments.planning.problem import pose
from tournaments.planning.search.neighbours import seat_neighbours
from tournaments.planning.seating import plan_rounds


def plan_swiss_round(
    ranked: Sequence[int],
    table_size: int,
    *,
    history: Sequence[PlayedRound],
    apart: Collection[tuple[int, int]] = (),
    seed: int = 0,
) -> list[list[int]]:
    """Ids by table and seat, for players given leader first. Larger tables come first, then higher ones."""
    if not history or len(ranked) < 2:
        return plan_rounds(ranked, table_size, 1, apart=apart, seed=seed)[0]
    lot = Lot(seed + len(history))
    tables = seat_neighbours(pose(ranked, table_size, 1, history, apart), lot)
    tables.sort(key=lambda table: (-len(table), min(table)))
    return order_seats([[[ranked[p] for p in table] for table in tables if len(table) > 1]], history, lot)[0]
