from itertools import combinations

import pytest

from tests.tournaments.planning.every_round import every_round
from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound, count_meetings
from tournaments.planning.seating import plan_swiss_round


def as_sets(tables):
    return [set(table) for table in tables]


def test_swiss_seats_neighbours_together_when_none_of_them_has_met():
    history = [PlayedRound([[1, 4, 7], [2, 5, 8], [3, 6, 9]])]
    tables = plan_swiss_round([9, 8, 7, 6, 5, 4, 3, 2, 1], 3, history=history)
    assert as_sets(tables) == [{7, 8, 9}, {4, 5, 6}, {1, 2, 3}]


def test_swiss_parts_neighbours_who_have_met_or_are_named():
    history = [PlayedRound([[1, 2], [3, 4]])]
    assert as_sets(plan_swiss_round([1, 2, 3, 4], 2, history=history, apart=[(1, 3)])) == [{1, 4}, {2, 3}]


def test_swiss_gives_the_bye_to_someone_who_has_had_none():
    history = [PlayedRound([[1, 4], [2, 7], [3, 6]], [5]), PlayedRound([[1, 5], [2, 6], [3, 8]], [7])]
    assert as_sets(plan_swiss_round(range(1, 8), 2, history=history)) == [{1, 2}, {3, 4}, {5, 7}]


def test_the_bye_goes_to_the_lowest_and_not_to_the_leader():
    history = [PlayedRound([[1, 2], [3, 4], [5, 6]], [7])]
    assert as_sets(plan_swiss_round([1, 3, 5, 7, 6, 4, 2], 2, history=history)) == [{1, 3}, {5, 7}, {4, 6}]
    history = [PlayedRound([[1, 2], [3, 6], [4, 7]], [5])]
    assert 7 not in {pk for table in plan_swiss_round(range(1, 8), 2, history=history) for pk in table}


@pytest.mark.parametrize(("players", "seed"), [(5, 0), (5, 1), (7, 0), (7, 1), (7, 2), (9, 0)])
def test_the_bye_goes_to_the_lowest_who_has_had_none_unless_that_forces_a_rematch(players, seed):
    def bye(tables):
        [one] = set(range(players)) - {pk for table in tables for pk in table}
        return one

    def aims(tables):
        had_one = any(bye(tables) in played.byes for played in history)
        return had_one, count_meetings([*history, tables]).repeats, -ranked.index(bye(tables))

    history, lot = [], Lot(seed)
    for _ in range(players - 2):
        ranked = lot.shuffled(range(players))
        tables = plan_swiss_round(ranked, 2, history=history, seed=seed)
        if history:
            assert aims(tables) == min(map(aims, every_round(range(players), [2] * (players // 2))))
        history.append(PlayedRound(tables, [bye(tables)]))


@pytest.mark.parametrize(("players", "table_size"), [(8, 2), (8, 4), (9, 3), (10, 4)])
def test_a_swiss_round_has_the_fewest_repeats_and_then_the_least_distance(players, table_size):
    def aims(tables):
        places = [[ranked.index(player) for player in table] for table in tables]
        distance = sum(abs(a - b) for table in places for a, b in combinations(table, 2))
        return count_meetings([*history, tables]).repeats, distance

    history, lot = [PlayedRound(plan_swiss_round(range(players), table_size, history=[]))], Lot(0)
    for _ in range(2):
        ranked = lot.shuffled(range(players))
        tables = plan_swiss_round(ranked, table_size, history=history)
        assert aims(tables) == min(map(aims, every_round(range(players), [len(table) for table in tables])))
        history.append(PlayedRound(tables))
