"""Teammates at different tables. Every count here is made from the plan itself."""

from collections import Counter
from itertools import chain, combinations
from random import Random

import pytest

from tournaments.planning.meetings import PlayedRound
from tournaments.planning.seating import plan_rounds, plan_swiss_round
from tournaments.planning.teams import spread_movers


def clubs(*sizes):
    numbers = iter(range(sum(sizes)))
    return [[next(numbers) for _ in range(size)] for size in sizes]


def meetings(plan):
    return Counter(pair for tables in plan for table in tables for pair in combinations(sorted(table), 2))


def together(plan, teams):
    met = meetings(plan)
    return sum(met[pair] for team in teams for pair in combinations(team, 2))


@pytest.mark.parametrize(
    ("sizes", "rounds"),
    [([24] * 5, 4), ([30] * 4, 4), ([4] * 4, 4), ([5] * 4, 5), ([6, 6, 5, 4, 3, 1, 1], 4)],
)
def test_no_clubmates_sit_together_and_no_pair_meets_twice(sizes, rounds):
    teams, players = clubs(*sizes), list(range(sum(sizes)))
    for seed in range(2):
        plan = plan_rounds(players, 4, rounds, teams=teams, seed=seed)
        assert [sorted(chain(*tables)) for tables in plan] == [players] * rounds
        assert (together(plan, teams), max(meetings(plan).values())) == (0, 1)


def test_the_open_stays_so_when_players_leave_after_a_round():
    teams = clubs(*[24] * 5)
    first = plan_rounds(range(120), 4, 4, teams=teams)[0]
    plan = [first, *plan_rounds(range(3, 120), 4, 3, history=[PlayedRound(first)], teams=teams)]
    assert (together(plan, teams), max(meetings(plan).values())) == (0, 1)


def test_a_club_with_more_players_than_tables_is_spread_evenly():
    teams = clubs(9, 4, 3)
    plan = plan_rounds(range(16), 4, 2, teams=teams)
    # Nine at four tables sit 3, 2, 2, 2, which is six pairs a round.
    assert (together(plan, teams[:1]), together(plan, teams[1:])) == (12, 0)


def test_a_named_pair_comes_before_teams():
    apart = [(0, 2), (0, 3)]
    [tables] = plan_rounds(range(4), 2, 1, apart=apart, teams=[[0, 1]])
    assert sorted(map(sorted, tables)) == [[0, 1], [2, 3]]


def test_teams_that_part_nobody_change_nothing():
    assert plan_rounds(range(16), 4, 5, teams=[range(16), [3]]) == plan_rounds(range(16), 4, 5)


def test_swiss_parts_teammates_who_are_neighbours_in_the_standings():
    teams, history = clubs(6, 6, 6, 6), []
    for seed in range(3):
        ranked = list(chain(*Random(seed).sample(teams, 4)))
        history.append(PlayedRound(plan_swiss_round(ranked, 4, history=history, teams=teams)))
    assert together([played.tables for played in history], teams) == 0


def test_a_broken_table_is_shared_out_so_that_the_last_mover_is_not_left_with_a_teammate():
    assert spread_movers([None, 7], [[1, 2], [7, 2]]) == [1, 0]
    assert spread_movers([None, None, None], [[1, 2], [1], [1, 1]]) == [1, 0, 1]
