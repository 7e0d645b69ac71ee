import pytest
from django.utils import timezone

from games.protocols import GameError
from tests.nights import run_for, start_night, unclosed_tables
from tournaments.clock import tasks
from tournaments.clock.failures import lasting_failures
from tournaments.clock.sweep import due_rows
from tournaments.tables.models import Move, Table


def test_a_row_that_keeps_failing_is_reported_and_holds_up_no_other(clock):
    night = start_night(4, table_size=2)
    broken, sound = unclosed_tables(night)
    Table.objects.filter(pk=broken.pk).update(record=broken.record | {"dealer": 9})
    clock.shift(80)
    for _try in range(3):
        with pytest.raises(GameError):
            tasks.end_turn(broken.pk)
    assert [failure.tournament for failure in lasting_failures()] == [night]
    assert broken.pk not in [due.row_id for due in due_rows(timezone.now()) if "turn" in due.task]
    run_for(clock, 0)
    assert Move.objects.get().hand.table == sound

    Table.objects.filter(pk=broken.pk).update(record=broken.record)
    run_for(clock, 5)
    run_for(clock, 1)
    assert not lasting_failures()
