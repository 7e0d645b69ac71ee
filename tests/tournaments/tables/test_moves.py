import pytest

from league.ledger.models import Account
from league.refusals import Refused
from tests.nights import PLAYER_LOSES, deal_next, make_players, play, run_for, start_night, table_of, to_act
from tournaments.events.entries import withdraw
from tournaments.events.pausing import pause, resume
from tournaments.tables.models import Hand, Move
from tournaments.tables.moves import make_move
from tournaments.tables.visibility import read_snapshot


@pytest.fixture
def night(clock):
    return start_night(2, PLAYER_LOSES)


@pytest.fixture
def table(night):
    return table_of(night)


def refusal(*args, **kwargs):
    with pytest.raises(Refused) as raised:
        make_move(*args, **kwargs)
    return raised.value.code


def test_a_hand_posts_its_chips_through_a_pot_that_ends_empty(table):
    play(table, "bet 30", "stand")
    assert [seat.account.balance for seat in table.seats.order_by("position")] == [1030, 970]
    assert Account.objects.get(pk=table.pot_id).balance == 0
    assert sorted(table.last_hand.posting.transfers.values_list("reason", "amount")) == [
        ("lost", 30),
        ("won", 30),
    ]


def test_a_tap_sent_twice_is_one_move_and_gets_the_first_answer(night, table):
    player, version = to_act(table), table.version
    first = make_move(table.pk, player, "bet", 30, version=version, key="tap")
    assert make_move(table.pk, player, "bet", 30, version=version, key="tap") == first
    play(table, "stand")
    deal_next(night)
    assert make_move(table.pk, player, "bet", 30, version=version, key="tap") == first
    assert Move.objects.filter(name="bet").count() == 1


def test_a_tap_meant_for_the_previous_turn_is_refused(table):
    player, version = to_act(table), table.version
    play(table, "bet 30")
    assert refusal(table.pk, player, "hit", version=version, key="late") == "stale"
    assert Move.objects.count() == 1


def test_a_tap_survives_a_pause_that_began_and_ended_meanwhile(night, table):
    player, version = to_act(table), table.version
    pause(night, by=None)
    assert refusal(table.pk, player, "pass", version=version, key="tap") == "paused"
    resume(night, by=None)
    assert make_move(table.pk, player, "pass", version=version, key="tap").name == "pass"


def test_a_tap_that_lost_to_the_timeout_is_told_so(clock, table):
    player, version = to_act(table), table.version
    run_for(clock, 80)
    assert refusal(table.pk, player, "bet", 30, version=version, key="tap") == "timed_out"


@pytest.mark.parametrize(
    ("name", "amount", "key", "code"),
    [
        ("bet", 101, "k", "illegal_move"),
        ("bet", None, "k", "illegal_move"),
        ("bet", 10**40, "k", "illegal_move"),
        ("pass", 5, "k", "illegal_move"),
        ("dance", None, "k", "illegal_move"),
        ("pass", None, "", "malformed_move"),
        ("pass", None, "k" * 65, "malformed_move"),
        ("pass", None, "k\0", "malformed_move"),
    ],
)
def test_a_bad_move_changes_nothing(table, name, amount, key, code):
    version = table.version
    assert refusal(table.pk, to_act(table), name, amount, version=version, key=key) == code
    table.refresh_from_db()
    assert (table.version, Move.objects.count()) == (version, 0)


def test_only_the_player_to_act_may_move(table):
    banker, outsider = table.players[0], make_players(1)[0].pk
    assert refusal(table.pk, banker, "pass", version=table.version, key="k") == "not_your_turn"
    assert refusal(table.pk, outsider, "pass", version=table.version, key="k") == "not_seated"


def test_a_snapshot_holds_no_record(night, table):
    play(table, "pass")
    deal_next(night)
    snapshot = read_snapshot(table.pk)
    assert snapshot.table.record is None
    assert snapshot.hand.seen_by(to_act(table)).view.offers
    spectator = snapshot.hand.seen_by(None)
    assert (spectator.seat, spectator.view.offers, spectator.default) == (None, (), None)


@pytest.mark.parametrize(("game", "dealers"), [("bank", [0, 1, 2, 3, 1]), ("seka", [0, 3, 2, 1, 3])])
def test_when_the_dealer_withdraws_the_role_goes_on_round_the_table(clock, game, dealers):
    night = start_night(4, game=game)
    table = table_of(night)
    withdraw(night.entries.get(player_id=table.players[0]), by=None)
    for _hand in range(4):
        seated = sum(player is not None for player in table.players)
        play(
            table,
            *(["look"] if game == "seka" else []),
            *["pass" if game == "bank" else "fold"] * (seated - 1),
        )
        deal_next(night)
        table.refresh_from_db()
    assert [hand.record["dealer"] for hand in Hand.objects.order_by("number")] == dealers


def test_a_key_that_was_used_at_another_table_is_refused(club):
    night = start_night(2, game="seka", round_count=2, hands_per_round=1)
    first = table_of(night)
    play(first, "look")
    make_move(first.pk, to_act(first), "bet", 10, version=first.version, key="1")
    make_move(first.pk, to_act(first), "fold", version=first.version, key="1")
    deal_next(night)
    deal_next(night)
    second = table_of(night)
    with pytest.raises(Refused, match="another table"):
        make_move(second.pk, to_act(second), "look", version=second.version, key="1")
