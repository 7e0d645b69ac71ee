"""Zones, ties at their lines, and changing divisions in a season that has begun."""

import pytest

from league.membership.merging import merge
from league.membership.retiring import retire
from league.refusals import Refused
from league.seasons.divisions.editing import place_players, set_divisions, suggest_placements
from league.seasons.divisions.next_season import next_name
from league.seasons.divisions.prizes import division_pools
from league.seasons.lifecycle import save_season
from league.seasons.models import Division, Season
from tests.league.seasons.divided import divide, divisions, zones
from tests.league.seasons.past import member, night, table


def test_those_level_on_countback_too_all_go_up_or_all_stay_up(season):
    divide(season, "A B C")
    night(season, 1, A=1, B=2, C=2, D=4, E=4, F=6)
    assert zones(season) == "A B:level C:level | D↑:level E↑:level F"


def test_countback_settles_the_line_at_the_bottom_too(season):
    divide(season, "A B C")
    night(season, 1, B=1, A=2, C=3, D=4)
    night(season, 2, A=1, D=2, C=3, B=4)
    night(season, 3, A=1, C=2, B=3, D=4)
    # B has 4 + 1 + 2 and C has 2 + 2 + 3, but only B has a win.
    assert zones(season) == "A B:won_tie C↓:lost_tie | D↑"


def test_absentees_go_down_and_nobody_goes_up_without_a_place(season):
    season.least_played = 2
    save_season(season, by=None)
    divide(season, "A B C")
    assert zones(season) == "A B C | "
    night(season, 1, D=1, A=2)
    assert zones(season) == "A B↓ C↓ | D"


def test_a_retired_member_stays_out_of_the_zones_and_saves_someone_from_going_down(season):
    divide(season, "A B C")
    night(season, 1, A=1, B=2, C=3, D=4, E=5)
    for name in "AD":
        retire(member(name), by=None)
    assert zones(season) == "A:retired B C | D:retired E↑"


def test_in_a_small_middle_division_going_up_comes_first(season):
    divide(season, "A", "B C D", moving=2)
    night(season, 1, A=1, B=2, C=3, D=4, E=5)
    assert zones(season) == "A↓ | B↑ C↑ D↓ | E↑"


def test_adding_and_removing_divisions_loses_nobody_their_division(season):
    night(season, 1, A=1, B=2, C=3, D=4)
    whole = table(season)
    divide(season, "A B", moving=0)
    set_divisions(season, divisions(3, 0), by=None)
    night(season, 2, New=1, Newer=2)
    assert zones(season) == "A B | C D | New Newer"
    set_divisions(season, [], by=None)
    assert (table(season)[:2], zones(season)) == (whole[:2], "")
    set_divisions(season, divisions(3, 0), by=None)
    assert zones(season) == "A B | C D | New Newer"


def test_a_slip_in_placing_leaves_no_line_and_a_merge_keeps_the_higher_division(season):
    divide(season, "A Slip", "Twin", moving=0)
    place_players(season, {member("Slip").pk: 3}, by=None)
    merge(member("Twin"), member("A"), by=None)
    assert zones(season) == "Twin |  | "


def test_a_table_is_cut_into_equal_parts_that_keep_equals_together(season):
    night(season, 1, A=1, B=2, C=2, D=4)
    set_divisions(season, divisions(2), by=None)
    assert [suggest_placements(season, season)[member(name).pk] for name in "ABCD"] == [1, 1, 1, 2]


def test_the_prizes_of_a_division_without_places_go_to_the_others(season):
    divide(season, "A", "Absent")
    night(season, 1, A=1, B=2)
    assert division_pools(season, 101) == {1: 51, 3: 50}


@pytest.mark.parametrize(
    "rows",
    [
        [("One", None)],
        [("One", None), (" one", None)],
        [("", None), ("Two", None)],
        [("One", 60), ("Two", 30)],
    ],
)
def test_divisions_that_make_no_sense_are_refused(season, rows):
    with pytest.raises(Refused):
        set_divisions(season, [Division(name=name, prize_share=share) for name, share in rows], by=None)


def test_the_next_season_is_named_by_counting_on(club):
    names = {
        "Season 09": "Season 10",
        "Liga 2026/27": "Liga 2027/28",
        "Winter": "Winter 2",
        "3 из 5": "3 из 6",
    }
    assert {name: next_name(Season.objects.create(name=name)) for name in names} == names
