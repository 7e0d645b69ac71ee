"""With real cards, only the organiser starts play."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.nights import make_night, run_for, start_night, unclosed_tables
from tournaments.events.organiser_actions import add_time, start_now
from tournaments.events.progress import progress_context
from tournaments.events.real_cards import confirm_round, round_entries_at, submit_result
from tournaments.events.scheduling import set_round_time

pytestmark = pytest.mark.usefixtures("club")


def after(clock, seconds, night):
    run_for(clock, seconds)
    night.refresh_from_db()
    return night.round_number, night.holdup


@pytest.mark.parametrize("format", ["rounds", "swiss", "knockout"])
def test_the_start_time_passes_and_the_night_waits(clock, format):
    soon = timezone.now() + timedelta(minutes=1)
    night = make_night(3, game="seka", format=format, real_cards=True, starts_at=soon)
    assert after(clock, 59, night) == (0, "")
    assert after(clock, 2, night) == (0, "real_cards")
    assert after(clock, 3600, night) == (0, "real_cards")
    start_now(night, by=None)
    assert after(clock, 1, night) == (1, "")


def test_a_break_or_a_set_time_counts_down_and_then_waits(clock):
    night = start_night(2, real_cards=True, break_seconds=600)
    (table,) = unclosed_tables(night)
    submit_result(table, {one.entry_id: 1000 for one in round_entries_at(table)}, by=None)
    confirm_round(night, by=None)
    assert after(clock, 601, night) == (1, "real_cards")
    add_time(night, 5, by=None)
    assert after(clock, 200, night) == (1, "")
    assert progress_context(night)["countdown"].ends_at == timezone.now() + timedelta(seconds=100)
    assert after(clock, 101, night) == (1, "real_cards")
    set_round_time(night, 2, timezone.now() + timedelta(minutes=1), by=None)
    assert after(clock, 61, night) == (1, "real_cards")
    start_now(night, by=None)
    assert after(clock, 1, night) == (2, "")
