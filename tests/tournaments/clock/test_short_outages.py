"""An outage too short to make the heartbeat stale can still swallow the end of a turn."""

import pytest
from django.utils import timezone

from league.live.clocks import record_web_heartbeat
from tests.nights import run_for, start_night, table_of, tick
from tournaments.tables.models import Move
from tournaments.tables.moves import end_turn


@pytest.fixture
def table(clock):
    """With one second of its turn left."""
    tick()
    table = table_of(start_night(3, reserve_seconds=0))
    run_for(clock, 19)
    return table


def seconds_left(table):
    table.refresh_from_db()
    return (table.deadline - timezone.now()).total_seconds()


def test_a_quick_restart_times_nobody_out_and_leaves_time_to_reconnect(clock, table):
    clock.shift(3)
    record_web_heartbeat(separate_workers=False)
    assert not end_turn(table.pk)
    tick()
    assert (Move.objects.count(), seconds_left(table)) == (0, 8)
    run_for(clock, 8)
    assert Move.objects.get().how == "timeout"


@pytest.mark.parametrize(("seconds", "restarted"), [(3, False), (1, True)])
def test_a_web_process_that_was_gone_for_a_moment_times_nobody_out(clock, table, seconds, restarted):
    record_web_heartbeat(separate_workers=True)
    for _second in range(seconds):
        clock.shift(1)
        tick()
    record_web_heartbeat(separate_workers=True, after_gap=restarted)
    tick()
    assert (Move.objects.count(), seconds_left(table)) == (0, 8)


def test_a_turn_times_out_once_a_web_process_is_known_to_have_outlived_it(clock, table):
    record_web_heartbeat(separate_workers=True)
    clock.shift(1)
    assert not end_turn(table.pk)
    record_web_heartbeat(separate_workers=True)
    assert end_turn(table.pk)
