from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from league.places import places
from league.refusals import Refused
from tournaments.planning.prizes import default_shares, parse_shares, split_pool


def test_tied_players_share_the_prizes_of_the_places_they_cover():
    assert split_pool(1000, shares=[50, 30, 20], places=[1, 2, 2, 4]) == [500, 250, 250, 0]
    assert split_pool(1000, shares=[50, 30, 20], places=[3, 1, 3, 2]) == [100, 500, 100, 300]


def test_an_odd_chip_goes_to_the_largest_remainder_then_the_better_place_then_the_earlier_entry():
    assert split_pool(9, [50, 30, 20], [1, 2, 3]) == [4, 3, 2]
    assert split_pool(175, [50, 30, 20], [1, 2, 3]) == [88, 52, 35]
    assert split_pool(175, [50, 30, 20], [3, 2, 1]) == [35, 52, 88]
    assert split_pool(100, [100], [1, 1, 1]) == [34, 33, 33]


def test_shares_are_scaled_up_when_there_are_too_few_finishers():
    assert split_pool(800, [50, 30, 20], [2, 1]) == [300, 500]


def test_fractional_shares_and_huge_pools_are_exact():
    assert split_pool(3 * 10**30, [Fraction(100, 3)] * 3, [1, 2, 3]) == [10**30] * 3
    assert split_pool(1000, [Decimal("66.7"), Decimal("33.3")], [1, 2]) == [667, 333]


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**9), st.integers(1, 40), st.lists(st.integers(0, 5), min_size=1, max_size=12))
def test_prizes_add_up_to_the_pool_and_never_favour_a_worse_place(pool, entries, totals):
    finish = places(totals)
    prizes = split_pool(pool, default_shares(entries), finish)
    assert sum(prizes) == pool
    for place, prize in zip(finish, prizes, strict=True):
        assert all(prize >= other for below, other in zip(finish, prizes, strict=True) if below > place)


def test_more_entries_pay_more_places():
    assert [len(default_shares(n)) for n in (0, 3, 4, 6, 7, 14, 15, 27, 28)] == [1, 1, 2, 2, 3, 3, 5, 5, 6]


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        *[(text, "50 30 20") for text in ("50/30/20", "50, 30, 20", "50,30,20", "50,30, 20", "50 30 20")],
        *[(text, "50 30 20") for text in ("50%, 30%, 20%", "50%,30%,20%", "50;30;20", "50-30-20")],
        *[(text, "33.5 33.5 33") for text in ("33,5 / 33,5 / 33", "33.5,33.5,33", "33,5, 33,5, 33")],
        (" 100 ", "100"),
    ],
)
def test_shares_are_read_as_people_type_them(text, shares):
    assert parse_shares(text) == [Decimal(share) for share in shares.split()]


@pytest.mark.parametrize(
    "text",
    ["", "half", "50//50", "50,,50", "110/-10", "-50,50", "NaN", "1e2", "0/100", "1/" * 10**6],
    ids=lambda text: text[:10],
)
def test_other_text_is_refused(text):
    with pytest.raises(Refused):
        parse_shares(text)


def test_shares_that_miss_100_are_refused_with_their_sum():
    with pytest.raises(Refused, match=r"add up to 99\.9;"):
        parse_shares("33,3/33,3/33,3")


@pytest.mark.parametrize("finish", [[2, 3], [1, 2, 2, 3], [1, 3], [0, 1]])
def test_places_that_no_result_gives_are_refused(finish):
    with pytest.raises(Refused, match="gap only after a tie"):
        split_pool(100, [100], finish)
