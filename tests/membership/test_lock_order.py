import threading

import pytest
from django.db import transaction

from league.players.club import lock_club
from tests.nights import make_night
from tests.running.processes import wait_until
from tests.running.racing import race
from tournaments.desk.membership.retiring import retire
from tournaments.events.walk_in import walk_in

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def someone_waits_for_a_lock():
    with transaction.get_connection().cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


def test_a_newcomer_walks_in_while_an_entered_member_is_retired(club):
    night = make_night(2)
    leaving, club_is_locked = night.entries.first().player, threading.Event()

    @transaction.atomic
    def retire_slowly():
        lock_club()
        club_is_locked.set()
        wait_until(someone_waits_for_a_lock)
        retire(leaving, by=None)

    def arrive():
        club_is_locked.wait()
        walk_in(night, "Newcomer", by=None)

    assert race(retire_slowly, arrive) == [None, None]
    assert night.entries.active().count() == 2
