import hashlib
import json
from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound
from tournaments.planning.problem import table_sizes
from tournaments.planning.seating import order_seats, plan_rounds


def meetings(plan):
    return Counter(pair for tables in plan for table in tables for pair in combinations(sorted(table), 2))


def most_and_repeats(plan):
    met = meetings(plan)
    return max(met.values()), sum(times - 1 for times in met.values())


def byes(plan, players):
    return [player for tables in plan for player in set(players).difference(*tables)]


def played(plan, players):
    return [PlayedRound(tables, byes([tables], players)) for tables in plan]


def assert_everyone_is_seated_once(plan, players, table_size):
    for tables in plan:
        seated = [player for table in tables for player in table]
        assert [len(table) for table in tables] == table_sizes(len(players), table_size)
        assert len(set(seated)) == len(seated) and set(seated) <= set(players)


@pytest.mark.parametrize(
    ("players", "table_size", "rounds"),
    [
        *[(15, 3, 7), (16, 4, 5), (24, 4, 6), (32, 4, 8), (64, 8, 5), (100, 4, 15)],
        *[(18, 3, 8), (21, 3, 10), (27, 3, 13), (20, 4, 5), (24, 4, 7), (28, 4, 9), (36, 4, 11), (40, 4, 10)],
        *[(25, 5, 6), (30, 5, 6), (49, 7, 8), (80, 8, 4), (14, 2, 13), (23, 4, 7), (61, 8, 8), (999, 10, 10)],
    ],
)
def test_nobody_meets_twice_where_that_is_known_to_be_possible(players, table_size, rounds):
    plan = plan_rounds(range(players), table_size, rounds, seed=players)
    assert len(plan) == rounds
    assert_everyone_is_seated_once(plan, range(players), table_size)
    assert most_and_repeats(plan) == (1, 0)


@pytest.mark.parametrize(
    ("players", "table_size", "rounds", "optimum"),
    [
        (12, 4, 3, (2, 9)),
        (30, 6, 5, (2, 50)),
        (48, 8, 4, (2, 72)),
        (16, 4, 7, (2, 48)),
        (8, 4, 7, (3, 56)),
        (6, 2, 12, (3, 21)),
        (4, 4, 3, (3, 12)),
    ],
)
def test_repeats_that_cannot_be_avoided_are_as_few_as_possible(players, table_size, rounds, optimum):
    assert most_and_repeats(plan_rounds(range(players), table_size, rounds)) == optimum


def test_thirteen_players_take_turns_at_the_small_tables():
    plan = plan_rounds(range(13), 4, 3)
    assert_everyone_is_seated_once(plan, range(13), 4)
    assert most_and_repeats(plan) == (1, 0)
    # Without a repeat, any two of the large tables share a player. It need not be the same one each time.
    assert sorted(Counter(player for tables in plan for player in tables[0]).values()) == [1] * 6 + [2] * 3


@pytest.mark.parametrize(
    ("players", "table_size", "rounds"), [(17, 4, 5), (30, 4, 5), (43, 6, 4), (501, 10, 5)]
)
def test_the_smaller_tables_are_shared_evenly_where_that_costs_no_repeat(players, table_size, rounds):
    plan = plan_rounds(range(players), table_size, rounds)
    turns = Counter(p for tables in plan for table in tables if len(table) < table_size for p in table)
    assert most_and_repeats(plan) == (1, 0)
    assert max(turns.values()) - min(turns[player] for player in range(players)) <= 1


def test_eight_players_each_have_seat_zero_once_in_four_rounds():
    assert sorted(table[0] for tables in plan_rounds(range(8), 4, 4) for table in tables) == list(range(8))


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=3, unique=True), min_size=1, max_size=7),
    st.lists(st.integers(0, 5), max_size=5),
)
def test_no_other_order_of_seats_shares_seat_zero_more_evenly(tables, earlier):
    def unevenness(firsts):
        return sum(turns**2 for turns in Counter([*earlier, *firsts]).values())

    history = [PlayedRound([[player, 9]]) for player in earlier]
    plan = order_seats([[table] for table in tables], history, Lot(0))
    assert [sorted(table) for [table] in plan] == [sorted(table) for table in tables]
    assert unevenness(table[0] for [table] in plan) == min(map(unevenness, product(*tables)))


def test_nobody_has_a_second_bye_before_everybody_has_had_one():
    order = byes(plan_rounds(range(5), 2, 12), range(5))
    assert sorted(order[:5]) == sorted(order[5:10]) == [0, 1, 2, 3, 4]
    assert order[10] != order[11]


def test_byes_already_had_count_even_against_a_named_pair():
    history = [PlayedRound([[1, 3]], [2]), PlayedRound([[2, 3]], [1])]
    assert byes(plan_rounds([1, 2, 3], 2, 1, history=history, apart=[(1, 2)]), [1, 2, 3]) == [3]


def test_named_pairs_are_kept_apart_at_no_cost_where_the_plan_has_room():
    apart = [(0, 1), (3, 2), (10, 40), (5, 999)]
    plan = plan_rounds(range(49), 7, 7, apart=apart)
    assert not {(0, 1), (2, 3), (10, 40)} & meetings(plan).keys()
    assert most_and_repeats(plan) == (1, 0)


def test_keeping_a_named_pair_apart_comes_before_repeats():
    plan = plan_rounds(range(4), 2, 3, apart=[(0, 1)])
    assert (0, 1) not in meetings(plan)
    assert most_and_repeats(plan) == (2, 2)


@pytest.mark.parametrize(("players", "table_size", "rounds"), [(16, 4, 4), (24, 4, 7), (49, 7, 6)])
def test_a_withdrawal_leaves_the_rest_of_the_plan_as_good_as_it_was(players, table_size, rounds):
    field = list(range(100, 100 + players))
    begun = plan_rounds(field, table_size, rounds, seed=4)[:2]
    rest = plan_rounds(field[1:], table_size, rounds - 2, history=played(begun, field), seed=6)
    assert_everyone_is_seated_once(rest, field[1:], table_size)
    assert most_and_repeats(begun + rest) == (1, 0)


def test_a_latecomer_takes_the_free_chair_without_a_repeat():
    begun = plan_rounds(range(24), 5, 6)[:2]
    rest = plan_rounds(range(25), 5, 4, history=played(begun, range(24)))
    assert_everyone_is_seated_once(rest, range(25), 5)
    assert most_and_repeats(begun + rest) == (1, 0)


def test_a_round_seated_by_hand_is_planned_around():
    by_hand = [[list(range(first, first + 7)) for first in range(0, 49, 7)]]
    rest = plan_rounds(range(49), 7, 5, history=played(by_hand, range(49)))
    assert most_and_repeats(by_hand + rest) == (1, 0)


@settings(derandomize=True, deadline=None, database=None, max_examples=15)
@given(st.integers(2, 30), st.integers(2, 30), st.integers(0, 3), st.integers(2, 10), st.integers(1, 3))
def test_any_change_of_field_gives_a_valid_seating(before, after, gone, table_size, rounds):
    history = played(plan_rounds(range(before), table_size, 1), range(before))
    field = range(gone, gone + after)
    plan = plan_rounds(field, table_size, rounds, history=history, apart=[(2, 3)])
    assert len(plan) == rounds
    assert_everyone_is_seated_once(plan, field, table_size)


def test_the_seed_decides_the_draw_and_the_order_of_the_list_does_not():
    ids = [7, -3, 10**12, 41, 5, 8, 13, 2]
    assert plan_rounds(ids, 3, 2, seed=1) == plan_rounds(ids[::-1], 3, 2, seed=1)
    assert plan_rounds(ids, 3, 2, seed=1) != plan_rounds(ids, 3, 2, seed=2)


def test_one_seed_gives_one_plan_on_every_machine():
    """A change to the search changes this digest. A change of machine or Python must not."""
    opening = plan_rounds(range(22), 4, 6, apart=[(0, 1)], seed=7)
    rest = plan_rounds(range(1, 24), 4, 4, history=played(opening[:2], range(22)), apart=[(0, 1)], seed=7)
    assert hashlib.sha256(json.dumps(opening + rest).encode()).hexdigest()[:16] == "344347d752017acc"


def test_a_lone_player_has_no_table():
    assert plan_rounds([1], 4, 2) == [[], []]
