"""Which constructions fit a number of full tables."""

from collections.abc import Iterator

from tournaments.planning.designs.complete import complete_rounds
from tournaments.planning.designs.transversal import logarithm_rounds, polynomial_rounds
from tournaments.planning.problem import Plan


def designs(tables: int, seats: int, rounds: int) -> Iterator[Plan]:
    """Each gives as many of the rounds as it can, which may be fewer than were asked for."""
    if complete := complete_rounds(tables, seats, rounds):
        yield complete
    if tables == 1:
        yield [[list(range(seats))]]
    elif seats > 2:
        for construction in (polynomial_rounds, logarithm_rounds):
            if plan := construction(tables, seats, rounds):
                yield plan + _within_lines(tables, seats, rounds - len(plan))


def _within_lines(tables: int, seats: int, rounds: int) -> Plan:
    """Rounds in which each line of a transversal design plays among itself (an affine geometry)."""
    if rounds == 0 or tables % seats:
        return []
    # With fewer tables than seats, a second round would bring repeats.
    inner = max(designs(tables // seats, seats, rounds if tables >= seats * seats else 1), key=len)
    return [
        [[line * tables + player for player in table] for line in range(seats) for table in seating]
        for seating in inner
    ]
