"""Team prizes: a share of a pool, split by the team table and then among those who counted."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from league.places import places
from league.seasons.team_table import TeamStanding
from tournaments.events.models import Tournament
from tournaments.events.pool import pool_of
from tournaments.events.standings import Standing
from tournaments.events.teams import team_standings
from tournaments.planning.prizes import default_shares, parse_shares, split_pool


class TeamPrize(NamedTuple):
    standing: TeamStanding
    amount: int


def team_prizes(table: Sequence[TeamStanding], pool: int, shares: str) -> list[TeamPrize]:
    """One for each team, in the table's order."""
    if not (table and pool):
        return [TeamPrize(row, 0) for row in table]
    percentages = parse_shares(shares) if shares else default_shares(len(table))
    return list(map(TeamPrize, table, split_pool(pool, percentages, [row.place for row in table])))


def shares_of_players(prizes: Sequence[TeamPrize], best: int) -> Counter[int]:
    """By player id. Each place that counts has an equal part, which those who tie for it share."""
    amounts: Counter[int] = Counter()
    for row, amount in prizes:
        ranks = places([member.points for member in row.counted])
        parts = split_pool(amount, [Fraction(100, best)] * best, ranks)
        amounts.update({member.player.pk: part for member, part in zip(row.counted, parts, strict=True)})
    return amounts


def night_team_table(tournament: Tournament, rows: Sequence[Standing] | None = None) -> list[TeamPrize]:
    """The night's team table as it stands, with what each team would win."""
    if not tournament.team_best or tournament.status == Tournament.Status.CANCELLED:
        return []
    return team_prizes(team_standings(tournament, rows), pool_of(tournament).teams, tournament.team_shares)
