"""The prizes that a tournament would give if the field stayed as it is."""

from typing import NamedTuple

from tournaments.events.models import Entry, Tournament
from tournaments.events.pool import Pool, shares_of
from tournaments.planning.prizes import split_pool


class Prospect(NamedTuple):
    place: int
    prize: int


def prospects(tournament: Tournament, pool: Pool) -> list[Prospect]:
    """Before anyone has entered, as many places as the shares name."""
    field = tournament.entries.filter(status__in=Entry.IN_THE_FIELD, outside_field=False)
    disqualified = list(field.values_list("disqualified", flat=True))
    shares = shares_of(tournament, len(disqualified))
    places = range(1, min(disqualified.count(False) or len(shares), len(shares)) + 1)
    return [Prospect(*pair) for pair in zip(places, split_pool(pool.total, shares, places), strict=True)]
