"""Spreading teammates over the tables."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, Problem, Round


def deal_teams(problem: Problem, lot: Lot | None = None) -> Round:
    """Deal the players round the tables team by team, which leaves the fewest teammates together."""
    in_a_team = {player for team in problem.teams for player in team}
    groups = [*problem.teams, *([player] for player in range(problem.players) if player not in in_a_team)]
    if lot:
        groups = lot.shuffled(lot.shuffled(group) for group in groups)
    order, tables = [player for group in groups for player in group], len(problem.shape)
    return [order[first::tables] for first in range(tables)]


def rotate_seats(problem: Problem) -> Plan:
    """From that deal, the players of seat n move on n tables each round. It suits teams that fill a seat."""
    first = deal_teams(problem)
    plan = []
    for number in range(problem.rounds):
        tables = defaultdict(list)
        for index, table in enumerate(first):
            for seat, player in enumerate(table):
                tables[(index + seat * number) % len(first)].append(player)
        plan.append(list(tables.values()))
    return plan


def spread_movers(movers: Sequence[int | None], tables: Sequence[Sequence[int | None]]) -> list[int]:
    """For each mover, the index of one of the emptiest tables, away from teammates where it can be.

    A player is given as their team, or as None.
    """
    seated = [list(table) for table in tables]

    def mates(team: int | None, index: int) -> int:
        return 0 if team is None else seated[index].count(team)

    chosen = []
    for team in movers:
        chosen.append(min(range(len(seated)), key=lambda index: (len(seated[index]), mates(team, index))))
        seated[chosen[-1]].append(team)
    for a, b in [*combinations(range(len(movers)), 2)] * len(movers):
        here, there = chosen[a], chosen[b]
        seated[here].remove(movers[a])
        seated[there].remove(movers[b])
        if mates(movers[a], there) + mates(movers[b], here) < mates(movers[a], here) + mates(
            movers[b], there
        ):
            chosen[a], chosen[b] = there, here
        seated[chosen[a]].append(movers[a])
        seated[chosen[b]].append(movers[b])
    return chosen
