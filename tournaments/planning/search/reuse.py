"""Starting from what there is: filling, recognising and renumbering a design or an older plan."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from tournaments.planning.lot import Lot
from tournaments.planning.meetings import Tables
from tournaments.planning.problem import Plan, Problem, Round

_APART_COST = 1000
_TEAM_COST = 100
_STEPS = 400_000
_Place = tuple[int, int]
"""A round and a table in it."""
_RELABEL_APART_COST = 50
_RELABEL_TEAM_COST = 10
_PLAYERS_TRIED = 4


def fill(problem: Problem, draft: Plan, lot: Lot) -> Plan:
    """Keep what fits of the draft, and seat each other player where they have met the fewest."""
    plan = [_cut_to_shape(tables, problem.shape) for tables in draft[: problem.rounds]]
    plan += [[[] for _ in problem.shape] for _ in range(problem.rounds - len(plan))]
    if all(sum(map(len, tables)) == problem.players for tables in plan):
        return plan
    known: list[Counter[int]] = [Counter() for _ in range(problem.players)]
    for a, b in problem.teammates:
        known[a][b] = known[b][a] = _TEAM_COST
    for a, b in problem.apart:
        known[a][b] = known[b][a] = _APART_COST
    for tables in [*problem.history, *plan]:
        for table in tables:
            for player in table:
                known[player].update(table)
    small_table_turns = problem.turns_after([])
    for tables in plan:
        _seat_the_rest(problem, tables, known, small_table_turns, lot)
        for table in tables:
            for player in table:
                small_table_turns[player] += len(table) < problem.shape[0]
    return plan


def leave_out(design: Plan, players: int, lot: Lot | None = None) -> Plan:
    """Reduce a design to this many players. It drops the last ones or, given a lot, some who seldom meet."""
    everyone = range(sum(map(len, design[0])))
    staying = list(everyone[:players])
    if lot:
        staying = lot.shuffled(everyone)
        met_leavers: Counter[int] = Counter()
        while len(staying) > players:
            leaver = min(staying, key=met_leavers.__getitem__)
            staying.remove(leaver)
            met_leavers.update(p for tables in design for table in tables if leaver in table for p in table)
    return renumber(design, staying)


def renumber(plan: Sequence[Sequence[Sequence[int]]], players: Sequence[int]) -> Plan:
    """Number these players from 0 in the order given, and drop everyone else."""
    number = {player: index for index, player in enumerate(players)}
    return [[[number[p] for p in table if p in number] for table in tables] for tables in plan]


def _cut_to_shape(tables: Round, shape: list[int]) -> Round:
    fullest = sorted(tables, key=len, reverse=True) + [[]] * len(shape)
    return [table[:size] for table, size in zip(fullest, shape, strict=False)]


def _seat_the_rest(
    problem: Problem, tables: Round, known: list[Counter[int]], small_table_turns: list[int], lot: Lot
) -> None:
    shape = problem.shape
    table_of = {player: index for index, table in enumerate(tables) for player in table}
    waiting = lot.shuffled(player for player in range(problem.players) if player not in table_of)
    waiting.sort(key=small_table_turns.__getitem__)
    free = [index for index, size in enumerate(shape) if len(tables[index]) < size]
    # The smaller tables fill first, from those who have sat at them least.
    for open_tables in ([i for i in free if shape[i] < shape[0]], [i for i in free if shape[i] == shape[0]]):
        while open_tables:
            player = waiting.pop(0)
            familiar = [0] * len(shape)
            for other, times in known[player].items():
                if other in table_of:
                    familiar[table_of[other]] += times * times
            chosen = min(open_tables, key=familiar.__getitem__)
            for other in tables[chosen]:
                known[player][other] += 1
                known[other][player] += 1
            tables[chosen].append(player)
            table_of[player] = chosen
            # Filling the tables evenly leaves the last players a choice.
            open_tables.remove(chosen)
            if len(tables[chosen]) < shape[chosen]:
                open_tables.append(chosen)


def recognise(plan: Plan, played: Sequence[Tables]) -> dict[int, int]:
    """The player who had each number in the plan, or {} if the first round does not match it.

    Reusing the rest of a plan is far quicker than finding one as good again by swaps.
    Later rounds may have been changed, so they are dropped, the last first, until the others match.
    """
    for rounds in range(len(played), 0, -1):
        if assigned := _Matching(plan[:rounds], played[:rounds]).complete(_STEPS // len(played)):
            return assigned
    return {}


class _Matching:
    """Those who shared a played table must share a planned one, and the others must not."""

    def __init__(self, plan: Plan, played: Sequence[Tables]) -> None:
        self._plan = plan
        self._planned = [{part: i for i, table in enumerate(tables) for part in table} for tables in plan]
        self._places: dict[int, list[_Place]] = {player: [] for table in played[0] for player in table}
        self._sat_at: dict[_Place, list[int]] = {}
        for round_, tables in enumerate(played):
            for index, table in enumerate(tables):
                self._sat_at[round_, index] = [player for player in table if player in self._places]
                for player in self._sat_at[round_, index]:
                    self._places[player].append((round_, index))
        self._known_tables = dict.fromkeys(self._places, 0)
        self._table_for: dict[_Place, int] = {}
        self._taken: set[_Place] = set()
        self._assigned: dict[int, int] = {}

    def complete(self, steps: int) -> dict[int, int]:
        """Search depth first, always assigning the player with the fewest choices."""
        unassigned = dict.fromkeys(self._places)
        trail: list[tuple[int, Iterator[bool]]] = []
        while unassigned and steps > 0:
            player = max(unassigned, key=self._known_tables.__getitem__)
            del unassigned[player]
            trail.append((player, self._assign_each_way(player)))
            steps -= len(self._places) // 4 + 4 * len(self._plan)
            while not next(trail[-1][1], False):
                unassigned[trail.pop()[0]] = None
                if not trail:
                    return {}
        return {} if unassigned else self._assigned

    def _assign_each_way(self, player: int) -> Iterator[bool]:
        """Give the player each possible number in turn, undoing it before the next."""
        known = [(r, self._table_for[r, i]) for r, i in self._places[player] if (r, i) in self._table_for]
        unknown = [place for place in self._places[player] if place not in self._table_for]
        for part in self._plan[known[0][0]][known[0][1]] if known else self._planned[0]:
            if part in self._assigned or any(self._planned[r][part] != table for r, table in known):
                continue
            claims = {(r, i): self._planned[r][part] for r, i in unknown}
            if any(
                (r, table) in self._taken or len(self._plan[r][table]) < len(self._sat_at[r, i])
                for (r, i), table in claims.items()
            ):
                continue
            self._assigned[part] = player
            for place, table in claims.items():
                self._table_for[place] = table
                self._taken.add((place[0], table))
                self._count_known(place, 1)
            yield True
            del self._assigned[part]
            for place, table in claims.items():
                del self._table_for[place]
                self._taken.remove((place[0], table))
                self._count_known(place, -1)

    def _count_known(self, place: _Place, change: int) -> None:
        for player in self._sat_at[place]:
            self._known_tables[player] += change


def relabel(problem: Problem, plan: Plan, *, steps: int, lot: Lot) -> Plan:
    """The same pattern of meetings, with as few as can be found for named pairs and those who have met."""
    players = range(problem.players)
    together = [[0] * problem.players for _ in players]
    for table in (table for tables in plan for table in tables):
        for a, b in permutations(table, 2):
            together[a][b] += 1
    avoids: list[dict[int, int]] = [{} for _ in players]
    pair_costs = dict(problem.met) | dict.fromkeys(problem.teammates, _RELABEL_TEAM_COST)
    for (a, b), pair_cost in (pair_costs | dict.fromkeys(problem.apart, _RELABEL_APART_COST)).items():
        avoids[a][b] = avoids[b][a] = pair_cost
    sits_with = [[(role, times) for role, times in enumerate(row) if times] for row in together]
    part = list(players)
    # What each player would cost in each part, if everyone else kept theirs.
    cost = [[0] * problem.players for _ in players]
    for a in players:
        for b, pair_cost in avoids[a].items():
            for role, times in sits_with[b]:
                cost[a][role] += pair_cost * times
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
