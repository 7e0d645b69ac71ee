"""A seating problem, with its players numbered from 0: its tables, a plan's score, and the lower bound."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

from tournaments.planning.meetings import PlayedRound, pair_meetings

Round = list[list[int]]
"""Players by table. Inside the planner a bye is a table of one."""
Plan = list[Round]


def table_sizes(players: int, table_size: int) -> list[int]:
    """The fewest tables, as even as can be, largest first. A player left over has a bye and no table."""
    if table_size < 2:
        raise ValueError("A table seats at least two.")
    if players < 2:
        return []
    if table_size == 2:
        return [2] * (players // 2)
    tables = -(-players // table_size)
    smaller, larger_tables = divmod(players, tables)
    return [smaller + 1] * larger_tables + [smaller] * (tables - larger_tables)


class PlanScore(NamedTuple):
    """The rule book's aims in their order, so that the lower score is the better plan."""

    unfair_byes: int
    named_meetings: int
    team_meetings: int
    max_meetings: int
    repeats: int
    unfair_tables: int
    widest_gap: int = 0
    """Where the smaller tables are shared unevenly: the most turns at them, less the fewest."""


@dataclass(frozen=True)
class Problem:
    players: int
    table_size: int
    rounds: int
    history: Sequence[Round] = ()
    """The played tables, without those who have left."""
    apart: Sequence[tuple[int, int]] = ()
    small_table_turns: Sequence[int] = ()
    """How often each player has had a bye or, where tables are larger than two, a smaller table."""
    teams: Sequence[Sequence[int]] = ()
    """The players of each team, in rising order."""

    @cached_property
    def teammates(self) -> frozenset[tuple[int, int]]:
        return frozenset(pair for team in self.teams for pair in combinations(team, 2))

    @cached_property
    def shape(self) -> list[int]:
        """The size of each table, largest first."""
        sizes = table_sizes(self.players, self.table_size)
        return sizes + [1] * (self.players - sum(sizes))

    @cached_property
    def small_seats(self) -> int:
        return sum(size for size in self.shape if size < self.shape[0])

    @property
    def has_bye(self) -> bool:
        return self.shape[-1] == 1

    @cached_property
    def met(self) -> Counter[tuple[int, int]]:
        return pair_meetings(self.history)

    @cached_property
    def fair_turns(self) -> list[int]:
        """Each player's final `small_table_turns`, if every round gave them to those who have had fewest."""
        small_table_turns = self.turns_after([])
        for _ in range(self.rounds):
            for player in sorted(range(self.players), key=small_table_turns.__getitem__)[: self.small_seats]:
                small_table_turns[player] += 1
        return small_table_turns

    def turns_after(self, plan: Plan) -> list[int]:
        small_table_turns = list(self.small_table_turns) or [0] * self.players
        for tables in plan:
            for table in tables:
                if len(table) < self.shape[0]:
                    for player in table:
                        small_table_turns[player] += 1
        return small_table_turns

    def unfairness(self, small_table_turns: Sequence[int]) -> int:
        """Zero when byes and smaller tables are shared as evenly as they can be."""
        return (sum(b * b for b in small_table_turns) - sum(b * b for b in self.fair_turns)) // 2

    def score(self, plan: Plan) -> PlanScore:
        met = pair_meetings(plan)
        named = sum(met[pair] for pair in self.apart)
        of_teams = sum(times for pair, times in met.items() if pair in self.teammates) if self.teams else 0
        met.update(self.met)
        small_table_turns = self.turns_after(plan)
        unfair = self.unfairness(small_table_turns)
        return PlanScore(
            unfair_byes=unfair if self.has_bye else 0,
            named_meetings=named,
            team_meetings=of_teams,
            max_meetings=max(met.values(), default=0),
            repeats=met.total() - len(met),
            unfair_tables=0 if self.has_bye else unfair,
            widest_gap=max(small_table_turns) - min(small_table_turns) if unfair else 0,
        )


def make_problem(
    players: Sequence[int],
    table_size: int,
    rounds: int,
    history: Sequence[PlayedRound],
    apart: Collection[tuple[int, int]],
    teams: Collection[Collection[int]] = (),
) -> Problem:
    """Number the players in the order given, and drop what concerns anyone else."""
    number = {player: index for index, player in enumerate(players)}
    if len(number) < len(players):
        raise ValueError("A player can be seated only once.")
    small_table_turns: Counter[int] = Counter()
    for played in history:
        largest = max(map(len, played.tables), default=0)
        small_table_turns.update(played.byes)
        if table_size > 2:
            small_table_turns.update(
                player for table in played.tables if len(table) < largest for player in table
            )
    named = [sorted((number[a], number[b])) for a, b in apart if a != b and a in number and b in number]
    groups = [sorted(number[player] for player in team if player in number) for team in teams]
    return Problem(
        players=len(players),
        table_size=table_size,
        rounds=rounds,
        history=[[[number[p] for p in table if p in number] for table in past.tables] for past in history],
        apart=sorted({(a, b) for a, b in named}),
        small_table_turns=[small_table_turns[player] for player in players],
        # A team of everyone cannot be parted, whatever the plan.
        teams=sorted(group for group in groups if 1 < len(group) < len(players)),
    )


def lower_bound(problem: Problem) -> PlanScore:
    """A score that no plan can beat. A plan that reaches it is optimal."""
    tables, rounds = len(problem.shape), problem.rounds
    meetings = problem.met.total() + rounds * sum(comb(size, 2) for size in problem.shape)
    open_pairs = comb(problem.players, 2)
    # Those who share a table in one round cannot all be parted in another if the tables are too few.
    # Each such pair of rounds, for each pair of players, is one overlap.
    overlaps = (
        sum(comb(times, 2) for times in problem.met.values())
        + rounds * sum(_forced_pairs(len(table), tables) for past in problem.history for table in past)
        + comb(rounds, 2) * sum(_forced_pairs(size, tables) for size in problem.shape)
    )
    # A plan that lets a named pair meet has lost on an earlier aim, so those pairs can be counted out.
    # So can the pairs of a team that has a table for each of its players.
    parted = {pair for team in problem.teams if len(team) <= tables for pair in combinations(team, 2)}
    open_pairs -= sum(pair not in problem.met for pair in parted.union(problem.apart))
    most = max(
        max(problem.met.values(), default=0),
        _ceiling(meetings, max(open_pairs, 1)),
        1 + _ceiling(2 * overlaps, meetings),
        _most_meetings(problem.players, tables, rounds),
    )
    repeats = max(
        problem.met.total() - len(problem.met),
        meetings - open_pairs,
        _ceiling(2 * overlaps, most),
        most - 1,
    )
    of_teams = rounds * sum(_forced_pairs(len(team), tables) for team in problem.teams)
    return PlanScore(
        unfair_byes=0,
        named_meetings=0,
        team_meetings=of_teams,
        max_meetings=most,
        repeats=repeats,
        unfair_tables=0,
    )


def _forced_pairs(players: int, tables: int) -> int:
    """The fewest pairs that sit together when these players spread over the tables."""
    each, fuller = divmod(players, tables)
    return fuller * comb(each + 1, 2) + (tables - fuller) * comb(each, 2)


def _most_meetings(players: int, tables: int, rounds: int) -> int:
    """Johnson's bound: some pair meets at least the mean, and so does some pair of the fullest table."""
    if players < 2 or rounds == 0:
        return 0
    mean = _ceiling(rounds * _forced_pairs(players, tables), comb(players, 2))
    if players <= tables:
        return mean
    return max(mean, 1 + _most_meetings(_ceiling(players, tables), tables, rounds - 1))


def _ceiling(amount: int, divisor: int) -> int:
    return -(-amount // divisor)
