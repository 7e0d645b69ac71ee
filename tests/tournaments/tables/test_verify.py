import pytest

from league.audit.triggers import lift_triggers
from league.ledger.verify import verify
from tests.nights import PLAYER_LOSES, deal_next, play, start_night, table_of
from tournaments.tables.models import Hand, HandSeat


@pytest.fixture
def hand(club):
    night = start_night(2, PLAYER_LOSES)
    play(table_of(night), "bet 30", "stand")
    deal_next(night)
    play(table_of(night), "bet 10")
    assert verify() == (2, 4, [])
    return Hand.objects.get(number=1)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"decks": ["Kh Td Qs 9d"]}, "does not give the result"),
        ({"moves": ["1 bet 20", "1 stand"]}, "differs from the moves"),
        ({"dealer": 7}, "cannot be replayed"),
    ],
)
def test_an_altered_record_is_named(hand, change, said):
    Hand.objects.filter(pk=hand.pk).update(record=hand.record | change)
    [problem] = verify().problems
    assert problem.startswith(f"Hand {hand.pk} ")
    assert said in problem


def test_chips_posted_to_the_wrong_seat_are_named(hand):
    HandSeat.objects.filter(hand=hand, position=0).update(account=hand.table.pot)
    assert "transfers differ" in verify().problems[0]


def test_a_missing_trigger_is_named(hand):
    lift_triggers()
    assert any("ledger_transfer" in problem for problem in verify().problems)
