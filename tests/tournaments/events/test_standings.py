from fractions import Fraction
from itertools import combinations

import pytest

from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    play,
    play_until,
    scores,
    start_night,
    table_of,
    unclosed_tables,
)
from tournaments.events.adjustments import adjust, chips_that_can_move, set_disqualified, undo
from tournaments.events.entries import withdraw
from tournaments.events.standings import standings


def night_with(rounds, **settings):
    """A finished night of drawn hands, with each round's chips, in order of entry, given by adjustments."""
    night = start_night(len(rounds[0]), round_count=len(rounds), hands_per_round=1, **settings)
    entries = list(night.entries.in_order().values_list("pk", flat=True))
    for number, chips in enumerate(rounds, 1):
        pass_all(night)
        deal_next(night)
        adjust(night, night.rounds.get(number=number), dict(zip(entries, chips, strict=True)))
        deal_next(night)
    return night


def pass_all(night):
    for table in unclosed_tables(night):
        play(table, *["pass"] * (table.seats.count() - 1))


def by_entry(night, attribute="place"):
    return [getattr(row, attribute) for row in sorted(standings(night), key=lambda row: row.entry.pk)]


def test_equal_totals_share_a_place(club):
    assert by_entry(night_with([[30, 40, 20, 30]])) == [2, 1, 4, 2]


@pytest.mark.parametrize(
    ("tie_breaks", "places", "reason"),
    [
        ([], [1, 1, 3], ""),
        (["table_wins", "best_round"], [1, 2, 3], "table_wins"),
        (["best_round", "table_wins"], [2, 1, 3], "best_round"),
    ],
)
def test_tie_breaks_go_in_the_organisers_order_and_say_why(club, tie_breaks, places, reason):
    night = night_with([[10, 0, -10], [10, 0, -10], [10, 30, -40]], tie_breaks=tie_breaks)
    assert by_entry(night) == places
    assert [row.decided_by for row in standings(night)] == [reason, "score", ""]


def test_the_result_at_shared_tables_breaks_a_tie(club):
    night = night_with([[0] * 4] * 3, table_size=2, tie_breaks=["shared_tables"])
    first = night.rounds.first()
    winner, loser = first.seating[0]
    adjust(night, first, {winner: 10, loser: -10})
    adjust(night, night.rounds.last(), {winner: 40, loser: 60})
    assert [(row.entry.pk, row.score, row.decided_by) for row in standings(night)[:2]] == [
        (winner, 50, "shared_tables"),
        (loser, 50, "score"),
    ]


def test_scoring_by_place_gives_the_exact_percentage_beaten(club):
    night = night_with([[500, 1, 1, -502], [3, 2, 1, -6]], scoring="place")
    assert by_entry(night, "score") == [200, 50 + Fraction(200, 3), 50 + Fraction(100, 3), 0]


def test_finalists_take_the_top_places_in_the_order_of_the_final(club):
    night = night_with([[0, 0, 0, 0]], final_table=2, break_seconds=0)
    assert night.rounds.last().is_final
    final = table_of(night)
    banker, player = final.players
    play(final, "pass")
    deal_next(night)
    entries = dict(night.entries.values_list("player_id", "pk"))
    adjust(night, night.rounds.last(), {entries[player]: 5, entries[banker]: -5})
    adjust(night, night.rounds.first(), {entries[player]: -900})
    rows = standings(night)
    assert [(row.entry.player_id, row.decided_by) for row in rows[:2]] == [
        (player, "final"),
        (banker, "finalist"),
    ]
    assert [row.place for row in rows] == [1, 2, 3, 3]


def test_the_final_seats_the_leaders_who_are_still_here(club):
    night = start_night(4, round_count=1, hands_per_round=1, final_table=2)
    entries = list(night.entries.in_order())
    adjust(night, None, {entry.pk: chips for entry, chips in zip(entries, [10, 40, 30, 20], strict=True)})
    pass_all(night)
    withdraw(entries[1], by=None)
    play_until(night)
    assert sorted(night.rounds.last().seating[0]) == [entries[2].pk, entries[3].pk]


def test_swiss_avoids_repeats_first_and_then_seats_neighbours_together(club):
    night = start_night(8, format="swiss", table_size=2, round_count=4, hands_per_round=1)
    first = night.rounds.get()
    adjust(
        night,
        first,
        {
            pk: (9 - n) * sign
            for n, pair in enumerate(first.seating)
            for pk, sign in zip(pair, (1, -1), strict=True)
        },
    )
    pass_all(night)
    play_until(night)
    winners, losers = zip(*first.seating, strict=True)
    second = {frozenset(table) for table in night.rounds.get(number=2).seating}
    assert second == {frozenset(side[at : at + 2]) for side in (winners, losers) for at in (0, 2)}
    met = [
        frozenset(pair)
        for round in night.rounds.all()
        for table in round.seating
        for pair in combinations(table, 2)
    ]
    assert len(set(met)) == len(met) == 16


def test_a_disqualified_player_has_no_place_and_the_others_move_up(club):
    night = night_with([[40, 30, 20]])
    set_disqualified(night, night.entries.in_order().first(), True)
    assert by_entry(night) == [None, 1, 2]


def test_chips_move_between_hands_and_the_score_changes_by_the_full_amount(club):
    night = start_night(2, PLAYER_LOSES, starting_chips=100, absence_score=0)
    table = table_of(night)
    banker, player = table.players[:2]
    entries = dict(night.entries.values_list("player_id", "pk"))

    def stacks():
        return [seat.account.balance for seat in table.seats.order_by("position")]

    ruling = adjust(night, night.rounds.first(), {entries[player]: -500, entries[banker]: 500})
    deal_next(night)
    assert stacks() == [100, 100]
    play(table, "bet 30", "stand")
    deal_next(night)
    assert (stacks(), scores(night)) == ([200, 0], {banker: 530, player: -530})
    undo(night, ruling)
    assert scores(night) == {banker: 30, player: -30}


@pytest.mark.parametrize(
    ("wanted", "stacks", "moved"),
    [
        ({1: -50, 2: 50}, {1: 20, 2: 0}, {1: -20, 2: 20}),
        ({1: -50, 2: 30, 3: 20}, {1: 11, 2: 5, 3: 5}, {1: -11, 2: 7, 3: 4}),
        ({1: -50, 2: 30, 3: 20}, {1: 90, 2: 5}, {1: -30, 2: 30}),
        ({1: -50}, {1: 20}, {1: -20}),
        ({1: 20}, {1: 0}, {1: 20}),
    ],
)
def test_a_seat_gives_no_more_than_it_has_and_nobody_gets_what_was_not_given(wanted, stacks, moved):
    assert chips_that_can_move(wanted, stacks) == moved
