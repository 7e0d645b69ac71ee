"""A tournament's prizes beside what has been paid. Nothing here writes."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Sum

from league.previews import fingerprint_of
from tournaments.events.models import Entry, Payment, Tournament
from tournaments.events.pool import Pool
from tournaments.payouts.holds import held
from tournaments.payouts.models import Payout, Settlement
from tournaments.payouts.prizes import Outcome, outcome
from tournaments.planning.prizes import part_of_pool


class PayoutRow(NamedTuple):
    entry: Entry
    place: int | None
    share: Fraction
    """Per cent of the pool, after ties and scaling for a small field."""
    prize: int
    """With their bounties and their part of a team prize."""
    paid: int | None
    """None until this entry's first payment."""
    holds: list[str]
    bounties: int
    dealt: bool
    team_prize: int

    @property
    def due(self) -> int:
        return self.prize - (self.paid or 0)

    @property
    def payable(self) -> bool:
        return self.due > 0 and not self.holds


class PayoutSheet(NamedTuple):
    pool: Pool
    rows: list[PayoutRow]

    @property
    def unclaimed(self) -> int:
        """The whole pool if nobody has a place, and otherwise nothing."""
        return self.pool.with_bounties - sum(row.prize for row in self.rows)

    @property
    def paid(self) -> int:
        return sum(row.paid or 0 for row in self.rows)

    @property
    def payable(self) -> int:
        return sum(row.due for row in self.rows if row.payable)

    @property
    def held(self) -> int:
        return sum(row.due for row in self.rows if row.holds and row.due > 0)


def fingerprint(rows: list[PayoutRow]) -> str:
    """A digest of what paying these rows would pay, to compare with a preview."""
    due = [(row.entry.pk, row.due) for row in rows if row.payable]
    return fingerprint_of(due)


def paid(tournament: Tournament) -> dict[int, int]:
    """The total paid to each entry, by id. An entry that is listed, even with 0, gets later corrections."""
    payouts = Payout.objects.filter(settlement__tournament=tournament).values_list("entry_id")
    return dict(payouts.annotate(total=Sum("amount")))


def payout_sheet(tournament: Tournament, result: Outcome | None = None) -> PayoutSheet:
    result = result or outcome(tournament)
    paid_by_entry, holds = paid(tournament), held(tournament)
    parts = part_of_pool(result.shares, [place for line in result.lines if (place := line.standing.place)])
    rows = [
        PayoutRow(
            line.entry,
            line.standing.place,
            Fraction(100 * (line.prize - line.bounties), result.pool.total or 1)
            if line.dealt or result.pool.teams
            else 100 * parts.get(line.standing.place or 0, Fraction()),
            line.prize,
            paid_by_entry.get(line.entry.pk),
            holds.get(line.entry.pk, []),
            line.bounties,
            line.dealt,
            line.team_prize,
        )
        for line in result.lines
    ]
    return PayoutSheet(result.pool, rows)


def tournaments_of(posting_ids: Collection[int]) -> dict[int, int]:
    """The tournament, by id, of each posting that is a buy-in, a refund or a payout."""
    payments = Payment.objects.filter(posting__in=posting_ids).values_list("posting", "entry__tournament")
    settlements = Settlement.objects.filter(posting__in=posting_ids).values_list("posting", "tournament")
    return dict(payments) | dict(settlements)
