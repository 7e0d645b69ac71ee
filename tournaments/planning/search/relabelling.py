"""Renumbering the players of a good plan, so that those who should not meet do not."""

from itertools import permutations

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, Problem

_APART_COST = 50
_PLAYERS_TRIED = 4


def relabel(problem: Problem, plan: Plan, *, steps: int, lot: Lot) -> Plan:
    """The same pattern of meetings, with as few as can be found for named pairs and those who have met."""
    players = range(problem.players)
    together = [[0] * problem.players for _ in players]
    for table in (table for tables in plan for table in tables):
        for a, b in permutations(table, 2):
            together[a][b] += 1
    avoids: list[dict[int, int]] = [{} for _ in players]
    for (a, b), pair_cost in [*problem.met.items(), *((pair, _APART_COST) for pair in problem.apart)]:
        avoids[a][b] = avoids[b][a] = pair_cost
    part = list(players)
    # What each player would cost in each part, if everyone else kept theirs.
    cost = [[0] * problem.players for _ in players]
    for a in players:
        for b, pair_cost in avoids[a].items():
            cost[a] = [c + pair_cost * times for c, times in zip(cost[a], together[b], strict=True)]
    total = lowest = sum(cost[a][a] for a in players) // 2
    best, tabu_until, move = list(part), [0] * problem.players, 0
    while steps > 0 and lowest > 0:
        move += 1
        costly = [a for a in players if cost[a][part[a]] and tabu_until[a] < move]
        changes = [
            (
                cost[a][part[b]] - cost[a][part[a]] + cost[b][part[a]] - cost[b][part[b]]
                + 2 * avoids[a].get(b, 0) * together[part[a]][part[b]],
                a,
                b,
            )
            for a in lot.shuffled(costly)[:_PLAYERS_TRIED]
            for b in players
            if b != a and tabu_until[b] < move
        ]  # fmt: skip
        steps -= 2 * len(changes) + problem.players
        if not changes:
            continue
        change = min(changes)[0]
        _, a, b = lot.pick([found for found in changes if found[0] == change])
        shift = [new - old for new, old in zip(together[part[b]], together[part[a]], strict=True)]
        for other in avoids[a].keys() | avoids[b].keys():
            if pair_cost := avoids[a].get(other, 0) - avoids[b].get(other, 0):
                cost[other] = [c + pair_cost * times for c, times in zip(cost[other], shift, strict=True)]
                steps -= problem.players // 3
        part[a], part[b] = part[b], part[a]
        tabu_until[a], tabu_until[b] = move + lot.below(3), move + lot.below(3)
        total += change
        if total < lowest:
            lowest, best = total, list(part)
    player_in = {role: player for player, role in enumerate(best)}
    return [[[player_in[role] for role in table] for table in tables] for tables in plan]
