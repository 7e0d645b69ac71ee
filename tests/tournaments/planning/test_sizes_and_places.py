from fractions import Fraction

import pytest

from league.places import percent_beaten, places
from tournaments.planning.meetings import PlayedRound, count_meetings
from tournaments.planning.problem import table_sizes


@pytest.mark.parametrize(
    ("players", "table_size", "sizes"),
    [
        (13, 4, [4, 3, 3, 3]),
        (5, 4, [3, 2]),
        (11, 10, [6, 5]),
        (21, 10, [7, 7, 7]),
        (4, 3, [2, 2]),
        (5, 2, [2, 2]),
        (1, 4, []),
        (0, 2, []),
    ],
)
def test_a_field_takes_the_fewest_tables_and_fills_them_evenly(players, table_size, sizes):
    assert table_sizes(players, table_size) == sizes


def test_only_tables_of_two_leave_a_player_over():
    for players in range(2, 80):
        for table_size in range(3, 11):
            sizes = table_sizes(players, table_size)
            assert sum(sizes) == players > (len(sizes) - 1) * table_size
            assert table_size >= sizes[0] >= sizes[-1] >= max(2, sizes[0] - 1)


def test_equal_results_share_a_place_and_the_next_is_skipped():
    assert places([40, 30, 30, 20]) == [1, 2, 2, 4]
    assert places([(5, 1), (7, 0), (5, 2), (7, 0)]) == [4, 1, 3, 1]
    assert places([]) == []


def test_places_go_by_exact_values_though_they_show_alike():
    assert places([Fraction("10.001"), Fraction("10.004")]) == [2, 1]


def test_a_table_place_scores_the_percentage_beaten_with_half_for_a_tie():
    assert percent_beaten(10, [5, 20, 0]) == Fraction(200, 3)
    assert percent_beaten(10, [10, 0]) == 75
    assert percent_beaten(0, []) == 50


def test_repeats_are_the_meetings_beyond_the_first():
    meetings = count_meetings([[[1, 2, 3], [4, 5]], PlayedRound([[2, 1, 4], [5, 3]]), [[5, 1, 2], [4, 3]]])
    assert meetings == (2, 3, {(1, 2): 3})
    assert count_meetings([]) == (0, 0, {})
