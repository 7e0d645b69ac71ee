"""What a tournament gives each player. Nothing here writes."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Sum

from league.seasons.results import Finish
from tournaments.events.models import Entry, Payment, Tournament
from tournaments.events.pool import Pool, pool_of, shares_of
from tournaments.events.standings import Proposal, Standing, standings
from tournaments.planning.places import places
from tournaments.planning.prizes import split_pool


class Line(NamedTuple):
    standing: Standing
    prize: int
    paid_in: int

    @property
    def entry(self) -> Entry:
        return self.standing.entry

    @property
    def finish(self) -> Finish:
        return Finish(self.entry.player_id, self.standing.place, self.prize - self.paid_in)


class Outcome(NamedTuple):
    pool: Pool
    lines: list[Line]
    """In the order of the standings."""
    matches: list[list[tuple[int, int]]]
    """For ratings: each match's players, by id, with their ranks."""


def outcome(tournament: Tournament, proposed: Proposal | None = None) -> Outcome:
    rows, pool = standings(tournament, proposed), pool_of(tournament)
    by_entry = sorted(rows, key=lambda row: (row.entry.entered_at, row.entry.pk))
    placed = {row.entry.pk: row.place for row in by_entry if row.place is not None}
    amounts = (
        split_pool(pool.total, shares_of(tournament, len(placed)), list(placed.values())) if placed else []
    )
    prizes = Counter(dict(zip(placed, amounts, strict=True)))
    payments = Payment.objects.filter(entry__tournament=tournament).values_list("entry_id")
    paid_in = Counter(dict(payments.annotate(total=Sum("amount"))))
    lines = [Line(row, prizes[row.entry.pk], paid_in[row.entry.pk]) for row in rows]
    return Outcome(pool, lines, _matches(tournament, rows))


def _matches(tournament: Tournament, rows: list[Standing]) -> list[list[tuple[int, int]]]:
    if tournament.is_knockout:
        return [[(row.entry.player_id, row.place) for row in rows if row.place is not None]]
    chips: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for row in rows:
        for played in (*row.rounds, row.final):
            if played is not None and played.table_id is not None and row.place is not None:
                chips[played.table_id][row.entry.player_id] = played.chips
    tables = (chips[pk] for pk in sorted(chips))
    return [list(zip(table, places(list(table.values())), strict=True)) for table in tables if len(table) > 1]
