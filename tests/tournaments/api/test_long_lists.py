"""Lists that are counted by a short cut hold the same rows as the plain query would give."""

from datetime import timedelta
from itertools import product
from random import Random
from urllib.parse import urlencode

import pytest
import time_machine
from django.utils import timezone

from league.ledger.accounts import issuer
from league.ledger.models import Reason, Transfer
from league.ledger.treasury import ChipOrder, post_order
from tests.nights import deal_next, make_night, make_players, play_hand, start_night, table_of
from tests.tournaments.api.callers import Caller
from tournaments.events.models import Entry


def listed(caller, path, **asked):
    """Every row's id, read two at a time."""
    ids, more = [], True
    while more:
        page = caller.get(f"{path}?{urlencode(asked | {'limit': 2, 'offset': len(ids)})}")
        ids += [row["id"] for row in page["results"]]
        more = page["next"] and page["results"]
    assert page["count"] == len(ids)
    return ids


def with_a_hand_played(players, **settings):
    """The tournament and that hand's id. A second hand is in play."""
    night = start_night(players, hands_per_round=5, **settings)
    hand_id = table_of(night).hand_id
    play_hand(table_of(night), Random(1))
    deal_next(night)
    assert table_of(night).hand_id
    return night, hand_id


def test_hands_leave_out_practice_and_those_in_play(club):
    regular, second, third = make_players(3)
    with_a_hand_played([regular, third], kind="practice", season=None)
    first_night, first = with_a_hand_played([regular, second])
    _, later = with_a_hand_played([regular, third])
    visitor = Caller()
    assert listed(visitor, "hands/") == listed(visitor, "hands/", player=regular.pk) == [first, later]
    assert listed(visitor, "hands/", player=third.pk) == [later]
    assert listed(visitor, "hands/", tournament=first_night.pk) == [first]
    assert listed(visitor, "hands/", tournament=10**9) == []
    assert listed(visitor, "hands/", player=regular.pk, tournament=first_night.pk) == [first]
    assert listed(visitor, "hands/", player=third.pk, table=table_of(first_night).pk) == []


@pytest.mark.parametrize("few", [0, 1000])
def test_transfers_are_found_by_time_though_the_clock_was_set_back(treasurer, monkeypatch, few):
    monkeypatch.setattr("tournaments.api.views.ledger.FEW_TRANSFERS", few)
    players, start = make_players(2), timezone.now()
    for number, hours in enumerate([1, 5, 2, 7, 3, 6]):
        with time_machine.travel(start + timedelta(hours=hours), tick=False):
            post_order(ChipOrder(Reason.ISSUE, players, 10, "Sample"), key=f"sample {number}", by=None)
            start_night(2, kind="practice", season=None)
    caller, real = Caller(treasurer), Transfer.objects.filter(source__chips="club").order_by("pk")
    assert 0 < real.count() < Transfer.objects.count()
    assert listed(caller, "ledger/transfers/") == [one.pk for one in real]
    assert listed(caller, "ledger/transfers/", reason="stack") == []
    spans = [(0, 9), (2, 6), (3, 9), (5, 7), (4, 5), (8, 9)]
    for hours, narrowed in product(spans, [{}, {"account": issuer().pk}]):
        since, before = (start + timedelta(hours=hour) for hour in hours)
        asked = {"at_from": since.isoformat(), "at_before": before.isoformat(), **narrowed}
        expected = [one.pk for one in real if since <= one.posting.at < before]
        assert listed(caller, "ledger/transfers/", **asked) == expected


def test_a_tournaments_field_leaves_out_those_who_wait_and_may_be_empty(club):
    empty, full = make_night(0), make_night(3, max_entries=2)
    assert full.entries.filter(status=Entry.Status.WAITING).count() == 1
    sizes = {row["id"]: row["field_size"] for row in Caller().rows("tournaments/")}
    assert sizes == {empty.pk: 0, full.pk: 2}
