import pytest
from django.utils import timezone

from league.ledger.verify import verify
from league.refusals import Refused
from tests.harness.racing import race
from tests.nights import make_night, play, start_night, table_of, to_act, unclosed_tables
from tournaments.events.advancing import advance
from tournaments.events.models import RoundEntry
from tournaments.payouts.settlement import settle
from tournaments.tables.models import Hand, Move, Table
from tournaments.tables.moves import end_turn, make_move

pytestmark = pytest.mark.django_db(transaction=True)


def test_of_a_timeout_and_the_players_own_raise_exactly_one_counts(club):
    for _try in range(6):
        table = table_of(start_night(3, game="seka"))
        play(table, "look", "bet 10")
        player, version = to_act(table), table.version
        Table.objects.filter(pk=table.pk).update(deadline=timezone.now())
        answer, timed_out = race(
            lambda: make_move(table.pk, player, "raise", 40, version=version, key="tap"),  # noqa: B023
            lambda: end_turn(table.pk),  # noqa: B023
        )
        counted = Move.objects.get(hand__table=table, number__gt=2).name
        if timed_out:
            assert (counted, answer.code) == ("fold", "timed_out")
        else:
            assert (counted, answer.name) == ("raise", "raise")


def test_a_tap_sent_four_times_at_once_is_one_move(club):
    table = table_of(start_night(2))
    player, version = to_act(table), table.version
    answers = race(*[lambda: make_move(table.pk, player, "pass", version=version, key="tap")] * 4)
    assert len(set(answers)) == 1
    assert not isinstance(answers[0], Refused)
    assert Move.objects.count() == 1


def test_a_round_started_and_closed_by_several_workers_at_once_happens_once(club):
    night = make_night(8, game="seka", round_count=1, hands_per_round=1)
    race(*[lambda: advance(night.pk)] * 4)
    assert (night.rounds.count(), RoundEntry.objects.count(), Hand.objects.count()) == (1, 8, 2)
    for table in unclosed_tables(night):
        play(table, "look", "fold", "fold", "fold")
    race(*[lambda: advance(night.pk)] * 4)
    race(*[lambda: settle(night.pk)] * 4)
    assert night.season.nights.get().results.count() == 8
    assert verify().problems == []
