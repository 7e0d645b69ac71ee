"""Two things at one instant, on PostgreSQL."""

from functools import partial

import pytest

from league.ledger.verify import verify
from league.membership.retiring import retire
from league.refusals import Refused
from tests.harness.racing import race
from tests.nights import make_night
from tests.tournaments.events.open_tables.tables import balances, members, seated, stacks
from tournaments.events.advancing import advance
from tournaments.events.entries import enter
from tournaments.events.open_tables.playing import buy_chips, end_table, sit_down, stand_up

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("club")]


def codes(outcomes):
    return sorted(one.code for one in outcomes if isinstance(one, Refused))


def test_of_four_who_reach_for_the_last_chair_one_sits_and_only_they_pay():
    host, *others = members(5)
    table = seated(host, chairs=2)
    outcomes = race(*(partial(sit_down, table, player, 300, by=None) for player in others))
    assert codes(outcomes) == ["full"] * 3
    assert sorted(balances(others)) == [700, 1000, 1000, 1000]


def test_taps_at_two_tables_and_a_buy_in_cannot_spend_the_same_chips():
    first, second, player = members(3)
    tables, night = [seated(first), seated(second)], make_night([], buy_in=600)
    taps = [partial(sit_down, table, player, 600, by=None) for table in tables * 2]
    race(*taps, partial(enter, night, player, by=None))
    assert balances([player]) == [400]
    assert sum(player.pk in stacks(table) for table in tables) + night.entries.count() == 1


def test_a_table_that_closes_while_people_come_and_go_keeps_no_chip():
    for _try in range(3):
        players = host, buyer, newcomer, leaver = members(4)
        table = seated(host, buyer)
        race(
            partial(end_table, table, by=None),
            partial(stand_up, table, host, by=None),
            partial(stand_up, table, host, by=None),
            partial(buy_chips, table, buyer, 100, by=None),
            partial(sit_down, table, newcomer, 300, by=None),
            partial(sit_down, table, leaver, 300, by=None),
            partial(retire, leaver, by=None),
            partial(advance, table.pk),
        )
        assert stacks(table) == {} and balances(players) == [1000] * 4
    assert verify().problems == []
