"""Swapping chairs, seating latecomers and striking out."""

from random import Random

import pytest

from league.ledger.accounts import club_balance
from league.ledger.models import Account
from league.ledger.verify import verify
from league.membership.merging import merge
from league.players.sign_in import login_for
from league.refusals import Forbidden, Refused
from league.seasons.models import Result
from tests.nights import deal_next, make_players, play_until, scores, start_night, to_act, unclosed_tables
from tests.tournaments.api.callers import Caller
from tests.tournaments.payouts.books import issue
from tournaments.desk.hooks.books import check_hands_and_pools
from tournaments.events.chair_changes import recent_chair_changes
from tournaments.events.chair_swaps import preview_swap, swap_chairs
from tournaments.events.entries import enter, withdraw
from tournaments.events.latecomers import preview_late_seating, seat_latecomer
from tournaments.events.models import Entry, TableMove
from tournaments.events.organiser_actions import cancel, start_now
from tournaments.events.pausing import pause, resume
from tournaments.events.pool import pool_of
from tournaments.events.real_cards import confirm_round, round_entries_at, submit_result
from tournaments.events.result_sheets import table_totals
from tournaments.events.standings import standings
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Seat
from tournaments.undo.striking_out import strike_out
from tournaments.undo.undoing import acts_of, undo

pytestmark = pytest.mark.usefixtures("club")
REAL = {"real_cards": True, "starting_chips": 100, "round_count": 2}
FORMATS = [{"round_count": 2}, {"format": "swiss", "round_count": 2}, {"format": "knockout"}]
SHORT = {"game": "seka", "table_size": 3, "hands_per_round": 4, "starting_chips": 200, "level_hands": 1}


def paying(count):
    players = make_players(count)
    issue(players, 500)
    return players


def at(table):
    return list(Entry.objects.filter(participant__seat__table=table).order_by("participant__seat__position"))


def chairs(night):
    seats = Seat.objects.filter(table__tournament=night, table__closed=False)
    return {pk: (n, at) for pk, n, at in seats.values_list("participant__entry", "table__number", "position")}


def sizes(night):
    return [table.seats.count() for table in unclosed_tables(night)]


def totals(night):
    by_table = table_totals(night.rounds.get(number=1))
    return [by_table[table.pk] for table in night.tables.order_by("number")]


def chips_in_play(night):
    return sum(Account.objects.filter(chips=night.chips, kind="stack").values_list("balance", flat=True))


def end_hand(table):
    table.refresh_from_db()
    play_hand(table, Random(1))


def send(table, *stacks, by=None):
    return submit_result(
        table, dict(zip((one.entry_id for one in round_entries_at(table)), stacks, strict=True)), by=by
    )


def undo_last(night):
    undo(acts_of(night).standing().first(), by=None)


def books_are_right():
    return verify().problems == [] and check_hands_and_pools()[1] == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_swap_waits_for_both_hands_and_each_keeps_their_stack(format):
    night = start_night(6, **SHORT | format | {"starting_chips": 10_000})
    one, two = unclosed_tables(night)
    first, second, before = at(one)[0], at(two)[2], chairs(night)
    swap_chairs(first, second, by=None)
    with pytest.raises(Refused, match="already changing chairs"):
        swap_chairs(second, first, by=None)
    end_hand(one)
    deal_next(night)
    assert chairs(night) == before
    assert unclosed_tables(night)[0].is_idle
    end_hand(two)
    held = scores(night)
    deal_next(night)
    assert chairs(night) == before | {first.pk: (2, 2), second.pk: (1, 0)}
    assert [table.hands_dealt for table in unclosed_tables(night)] == [2, 2]
    assert scores(night) == held
    with pytest.raises(Refused, match="A hand has been dealt since"):
        undo_last(night)
    assert books_are_right()


def test_no_table_waits_for_a_swap_with_a_paused_hand_a_leaver_or_one_that_was_undone():
    night = start_night(6, **SHORT | {"hands_per_round": 9, "starting_chips": 10_000})
    one, two = unclosed_tables(night)
    first, second = at(one)[0], at(two)[0]
    for hand, hitch in enumerate(
        [
            lambda: undo_last(night),
            lambda: pause(night, table=two, by=None),
            lambda: withdraw(second, by=None),
        ],
        2,
    ):
        night.rounds.first().chair_swaps.exists() or swap_chairs(first, second, by=None)
        hitch()
        end_hand(one)
        deal_next(night)
        assert unclosed_tables(night)[0].hands_dealt == hand
    assert chairs(night)[first.pk] == (1, 0)
    assert not night.rounds.first().chair_swaps.exists()


def test_with_real_cards_a_swap_carries_counted_chips_and_can_be_undone(referee):
    night = start_night(4, table_size=2, **REAL)
    one, two = unclosed_tables(night)
    first, second, before = at(one)[0], at(two)[1], chairs(night)
    send(one, 150, 50, by=login_for(first.player))
    with pytest.raises(Forbidden):
        swap_chairs(first, second, by=referee)
    with pytest.raises(Refused, match="Count the chips"):
        swap_chairs(first, second, by=None, chips={first.pk: 130})
    with pytest.raises(Refused, match="Table 1 has only 200"):
        swap_chairs(first, second, by=None, chips={first.pk: 201, second.pk: 0})
    asked = {
        "chips": {first.pk: 130, second.pk: 80},
        "previewed": preview_swap(first, second, by=None).fingerprint,
    }
    swap_chairs(first, second, by=None, **asked)
    with pytest.raises(Refused, match="preview has changed"):
        swap_chairs(first, second, by=None, **asked)
    assert (totals(night), one.results.get().status) == ([150, 250], "replaced")
    undo_last(night)
    assert (totals(night), chairs(night)) == ([200, 200], before)
    swap_chairs(first, second, by=None, chips={first.pk: 100, second.pk: 80})
    strike_out(first, by=None)
    undo_last(night)
    assert TableMove.objects.count() == 2
    undo_last(night)
    swap_chairs(first, second, by=None, **asked)
    send(one, 70, 80)
    send(two, 120, 130)
    assert (scores(night)[first.player_id], scores(night)[second.player_id], chips_in_play(night)) == (
        30,
        -30,
        400,
    )
    assert books_are_right()


def test_a_knockout_with_real_cards_counts_no_chips_for_a_swap_and_tells_the_room():
    night = start_night(6, game="seka", table_size=3, format="knockout", real_cards=True)
    first, second = (at(table)[0] for table in unclosed_tables(night))
    swap_chairs(first, second, by=None)
    assert [(one.entry, one.target.number) for one in recent_chair_changes(night)] == [
        (second, 1),
        (first, 2),
    ]


@pytest.mark.parametrize("format", FORMATS[:2])
def test_a_latecomer_gets_a_new_table_that_waits_for_its_players_and_plays_the_hands_left(format):
    night = start_night(8, **SHORT | format | {"table_size": 4, "starting_chips": 10_000})
    late, (one, two) = enter(night, *make_players(1), by=None), unclosed_tables(night)
    pause(night, by=None)
    seat_latecomer(late, by=None)
    assert unclosed_tables(night)[2].paused_at
    resume(night, by=None)
    with pytest.raises(Refused, match="not waiting for a chair"):
        seat_latecomer(late, by=None)
    end_hand(one)
    deal_next(night)
    assert (sizes(night), unclosed_tables(night)[2].hands_dealt) == ([3, 4, 2], 0)
    end_hand(two)
    deal_next(night)
    new = unclosed_tables(night)[2]
    assert (sizes(night), new.hands_dealt, new.hands_planned, chips_in_play(night)) == (
        [3, 3, 3],
        1,
        3,
        90_000,
    )
    with pytest.raises(Refused, match="A hand has been dealt since"):
        undo_last(night)
    play_until(night)
    assert next(row for row in standings(night) if row.entry == late).rounds[0].note == ""
    assert books_are_right()


def test_those_who_make_room_bring_counted_chips_and_the_next_latecomer_finds_a_chair(
    organiser,
):
    night = start_night(8, **REAL)
    late, later = (enter(night, player, by=None) for player in make_players(2))
    api = Caller(organiser)
    preview = api.post(f"entries/{late.pk}/seat/preview/")
    moves = [(one["from_table"], one["to_table"], one["needs_chips"]) for one in preview["relocations"]]
    assert (moves[0], sorted(moves[1:])) == ((None, 3, False), [(1, 3, True), (2, 3, True)])
    assert api.refusal("post", f"entries/{late.pk}/seat/") == (409, "chips_needed")
    stacks = [{"entry": one["entry"], "chips": 60 * one["from_table"]} for one in preview["relocations"][1:]]
    api.post(f"entries/{late.pk}/seat/", {"stacks": stacks, "previewed": preview["fingerprint"]})
    assert (sizes(night), totals(night)) == ([3, 3, 3], [340, 280, 280])
    assert preview_late_seating(later, by=None).counted == []
    seat_latecomer(later, by=None)
    assert (sizes(night), totals(night)) == ([4, 3, 3], [440, 280, 280])


@pytest.mark.parametrize(
    ("count", "settings"),
    [(8, REAL), (7, REAL), (3, REAL | {"table_size": 2}), (6, SHORT | {"round_count": 2})],
)
def test_an_undone_seating_leaves_every_figure_as_it_was_and_can_be_made_again(count, settings):
    night = start_night(count, **settings)
    late = enter(night, *make_players(1), by=None)
    if not night.real_cards:
        end_hand(unclosed_tables(night)[0])

    def figures():
        round = night.rounds.get(number=1)
        return (
            chairs(night),
            sizes(night),
            scores(night),
            chips_in_play(night),
            +table_totals(round),
            round.byes,
        )

    before, previews = figures(), []
    for _again in range(2):
        previews.append(preview_late_seating(late, by=None))
        seat_latecomer(late, by=None, chips={entry.pk: 70 for entry in previews[-1].counted})
        assert late.pk in chairs(night)
        undo_last(night)
        assert figures() == before
        assert not night.entries.exclude(move_to=None).exists()
    assert previews[0] == previews[1]
    if night.real_cards:
        for table in unclosed_tables(night):
            send(table, *[100] * table.seats.count())
        confirm_round(night, by=None)
    else:
        play_until(night)
    assert books_are_right()


def test_at_tables_of_two_a_latecomer_plays_whoever_has_the_bye_or_waits_for_an_opponent():
    night = start_night(3, table_size=2, **REAL)
    first, second, third = (enter(night, player, by=None) for player in make_players(3))
    withdraw(second, by=None), withdraw(third, by=None)
    seat_latecomer(first, by=None)
    assert (sizes(night), night.rounds.get(number=1).byes) == ([2, 2], [])
    enter(night, second.player, by=None)
    with pytest.raises(Refused, match="nobody is free to play"):
        seat_latecomer(second, by=None)
    enter(night, third.player, by=None)
    seat_latecomer(second, by=None)
    assert sizes(night) == [2, 2, 2]


@pytest.mark.parametrize("format", FORMATS)
def test_whoever_is_struck_out_in_mid_hand_is_refunded_and_in_no_result(format):
    night = start_night(paying(6), buy_in=100, fee=10, **SHORT | format)
    table = unclosed_tables(night)[0]
    ghost = night.entries.get(player=to_act(table))
    paid_up = club_balance(ghost.player_id) + 100
    strike_out(ghost, by=None)
    with pytest.raises(Refused, match="is not in this tournament"):
        strike_out(ghost, by=None)
    with pytest.raises(Refused, match="hand in play"):
        enter(night, ghost.player, by=None)
    assert (club_balance(ghost.player_id), pool_of(night).total, len(standings(night))) == (paid_up, 450, 5)
    end_hand(table)
    left_with = table.seats.get(participant__player=ghost.player).account.balance
    deal_next(night)
    assert (sum(sizes(night)), chips_in_play(night)) == (5, 1200 - left_with)
    with pytest.raises(Refused, match="Play has gone on"):
        undo_last(night)
    play_until(night)
    results = Result.objects.filter(night__tournament=night).values_list("player", flat=True)
    assert len(results) == 5
    assert ghost.player_id not in results
    assert not ghost.player.ratings.exists()
    assert club_balance(ghost.player_id) == paid_up
    assert books_are_right()


def test_a_struck_out_record_can_be_merged_unless_it_was_dealt_into_a_hand_with_the_other():
    real = start_night(6, game="seka", table_size=3, format="knockout", real_cards=True)
    twin, member = (at(table)[0] for table in unclosed_tables(real))
    swap_chairs(twin, member, by=None)
    strike_out(twin, by=None)
    cancel(real, by=None)
    merge(member.player, twin.player, by=None)
    assert real.entries.count() == 5
    dealt = start_night(3, **SHORT)
    twin, member, _third = at(*unclosed_tables(dealt))
    strike_out(twin, by=None)
    with pytest.raises(Refused, match="which is being played"):
        merge(*make_players(1), twin.player, by=None)
    play_until(dealt)
    with pytest.raises(Refused, match="Both played"):
        merge(member.player, twin.player, by=None)


def test_a_strike_out_is_no_way_to_a_refund_for_one_who_played():
    night = start_night(3, **SHORT)
    (table,) = unclosed_tables(night)
    mover = night.entries.get(player=to_act(table))
    end_hand(table)
    with pytest.raises(Refused, match="has played"):
        strike_out(mover, by=None)
    real = start_night(4, **REAL)
    (table,) = unclosed_tables(real)
    loser, _winner, ghost, other_ghost = at(table)
    send(table, 40, 160, 100, 100)
    with pytest.raises(Refused, match="show that they played"):
        strike_out(loser, by=None)
    strike_out(ghost, by=None), strike_out(other_ghost, by=None)
    assert sorted(scores(real).values()) == [-60, 60]


@pytest.mark.parametrize("format", [REAL, {"real_cards": True, "format": "knockout"}, {}])
def test_an_undone_strike_out_leaves_every_figure_as_it_was(format):
    night = start_night(paying(4), game="seka", buy_in=100, **format)
    ghost = at(unclosed_tables(night)[0])[1]

    def figures():
        seating = list(night.rounds.filter(number=1).values("seating"))
        return chairs(night), scores(night), chips_in_play(night), club_balance(ghost.player_id), seating

    before = figures()
    for _again in range(2):
        strike_out(ghost, by=None)
        deal_next(night)
        assert figures() != before
        undo_last(night)
        deal_next(night)
        assert figures() == before
    assert books_are_right()


def test_with_real_cards_the_table_counts_without_the_struck_out_who_can_still_come_late():
    night = start_night(paying(4), buy_in=100, scoring="place", max_entries=4, **REAL)
    (table,) = unclosed_tables(night)
    ghost = at(table)[3]
    strike_out(ghost, by=None)
    assert (totals(night), chips_in_play(night)) == ([300], 300)
    seat_latecomer(enter(night, ghost.player, by=None), by=None)
    assert (totals(night), chips_in_play(night), pool_of(night).total) == ([400], 400, 400)
    send(table, 150, 90, 60, 100)
    confirm_round(night, by=None)
    waiting = enter(night, *paying(1), by=None)
    strike_out(ghost, by=None)
    assert sorted(scores(night).values()) == [0, 50, 100]
    start_now(night, by=None)
    assert waiting.pk in chairs(night)
    assert books_are_right()
