"""Working out prizes: what a tournament gives each player, or would give. Nothing here writes."""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Sum

from league.places import places
from league.seasons.results import Finish
from tournaments.events.bounties import bounties_won
from tournaments.events.models import Entry, Payment, Tournament
from tournaments.events.pool import Pool, pool_of, shares_of, teams_part
from tournaments.events.standings import Proposal, Standing, deal_of, standings
from tournaments.events.teams import team_standings
from tournaments.payouts.team_prizes import shares_of_players, team_prizes
from tournaments.planning.deals import in_proportion
from tournaments.planning.prizes import split_pool


class PlayerOutcome(NamedTuple):
    standing: Standing
    prize: int
    """With their bounties and their part of a team prize."""
    paid_in: int
    bounties: int
    dealt: bool
    """Whether the prize comes from a deal."""
    team_prize: int = 0

    @property
    def entry(self) -> Entry:
        return self.standing.entry

    @property
    def finish(self) -> Finish:
        return Finish(self.entry.player_id, self.standing.place, self.prize - self.paid_in)


class Outcome(NamedTuple):
    pool: Pool
    lines: list[PlayerOutcome]
    """In the order of the standings."""
    matches: list[list[tuple[int, int]]]
    """For ratings: each match's players, by id, with their ranks."""
    shares: list[Decimal]

    @property
    def finishes(self) -> list[Finish]:
        """One for each player in the field, the disqualified too."""
        return [line.finish for line in self.lines if not line.entry.outside_field]


def outcome(tournament: Tournament, proposed: Proposal | None = None) -> Outcome:
    proposed = proposed or Proposal()
    rows, pool = standings(tournament, proposed), pool_of(tournament)
    shares = shares_of(tournament, sum(not row.entry.outside_field for row in rows))
    won, agreed = bounties_won(tournament), proposed.deal or deal_of(tournament)
    bounties = Counter({row.entry.pk: won[row.entry.pk] for row in rows if row.place is not None})
    teams = team_standings(tournament, rows) if tournament.team_share else []
    pool = pool._replace(teams=teams_part(tournament, pool) if teams else 0)
    of_team = shares_of_players(
        team_prizes(teams, pool.teams, tournament.team_shares), tournament.team_best or 1
    )
    prizes = _prizes(tournament, rows, pool.with_bounties - pool.teams - won.total(), won, shares, proposed)
    dealt = [row.entry.pk for row in rows if row.entry.pk in agreed and row.place is not None]
    amounts = in_proportion(sum(prizes[pk] for pk in dealt), [agreed[pk].amount for pk in dealt])
    for pk, amount in zip(dealt, amounts, strict=True):
        prizes[pk] = amount
    pool = pool._replace(bounties=bounties.total())
    payments = Payment.objects.filter(entry__tournament=tournament).values_list("entry_id")
    paid_in = Counter(dict(payments.annotate(total=Sum("amount"))))
    lines = [
        PlayerOutcome(row, prizes[pk] + bounties[pk] + team, paid_in[pk], bounties[pk], pk in dealt, team)
        for row, pk, team in ((row, row.entry.pk, of_team[row.entry.player_id]) for row in rows)
    ]
    return Outcome(pool, lines, tournament.format_rules.matches(rows), shares)


def _prizes(
    tournament: Tournament,
    rows: list[Standing],
    pool: int,
    bounties: Counter[int],
    shares: list[Decimal],
    proposed: Proposal,
) -> Counter[int]:
    """Prizes by entry id. Disqualifications are applied in order, so none costs another an odd chip.

    Each adds that player's `bounties` to the pool.
    """
    order = {
        row.entry.pk: row.entry.disqualified_order or 0
        for row in rows
        if row.place is None and not row.entry.outside_field
    }
    out = sorted(order, key=lambda pk: (pk in proposed.disqualified, order[pk]))
    if out:
        reinstated = {**proposed.disqualified, **dict.fromkeys(out, False)}
        rows = standings(tournament, proposed._replace(disqualified=reinstated))
    by_entry = sorted(rows, key=lambda row: (row.entry.entered_at, row.entry.pk))
    placed = {row.entry.pk: row.place for row in by_entry if row.place is not None}
    prizes: Counter[int] = Counter()
    for gone in (0, *out):
        placed.pop(gone, None)
        pool += bounties[gone]
        earlier = [prizes[pk] for pk in placed]
        amounts = split_pool(pool, shares, places([-place for place in placed.values()]), earlier)
        prizes = Counter(dict(zip(placed, amounts, strict=True)))
    return prizes


class Prospect(NamedTuple):
    place: int
    prize: int


def prospects(tournament: Tournament, pool: Pool) -> list[Prospect]:
    """The prize that each place would win now. With no entries yet, every place that has a share."""
    field = tournament.entries.filter(status__in=Entry.IN_THE_FIELD, outside_field=False)
    disqualified = list(field.values_list("disqualified", flat=True))
    shares = shares_of(tournament, len(disqualified))
    places = range(1, min(disqualified.count(False) or len(shares), len(shares)) + 1)
    return list(map(Prospect, places, split_pool(pool.total - pool.teams, shares, places)))
