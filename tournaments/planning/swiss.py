"""Seating for one Swiss round."""

from collections.abc import Collection, Sequence

from tournaments.planning.meetings import PlayedRound
from tournaments.planning.seating import plan_rounds


def plan_swiss_round(
    ranked: Sequence[int],
    table_size: int,
    *,
    history: Sequence[PlayedRound],
    apart: Collection[tuple[int, int]] = (),
    seed: int = 0,
) -> list[list[int]]:
    """Ids by table and seat, for players given in the order of the standings."""
    return plan_rounds(ranked, table_size, 1, history=history, apart=apart, seed=seed)[0]
