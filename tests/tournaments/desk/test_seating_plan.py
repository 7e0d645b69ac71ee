import pytest
from django.urls import reverse

from league.refusals import Forbidden, Refused
from tests.nights import make_night, play_until, start_night
from tests.tournaments.desk.addresses import url
from tournaments.events.entries import withdraw
from tournaments.events.organiser_actions import start_now
from tournaments.events.seat_changes import coming_rounds, fingerprint, fix_plan, keep_apart, swap_seats

pytestmark = pytest.mark.usefixtures("clock")


def seatings(night):
    return [round.seating for round in coming_rounds(night)]


def test_the_plan_that_is_shown_is_the_one_that_is_played(desk):
    night = make_night(12, round_count=3)
    answer = desk.get(url("plan", night))
    assert (answer.context["met"].repeats, answer.context["met"].max_meetings) == (9, 2)
    assert not night.rounds.exists()
    start_now(night, by=None)
    assert [r.seating for r in night.rounds.all()] == [p["round"].seating for p in answer.context["rounds"]]


def test_players_see_the_plan_only_once_it_is_fixed(desk):
    night = make_night(5)
    sheet = reverse("lobby:seating_list", args=[night.pk, 1])
    assert "Player 1" not in desk.get(sheet).text
    desk.post(url("fix_plan", night))
    assert "Player 1" in desk.get(sheet).text


def test_a_pair_that_is_kept_apart_never_shares_a_table(desk):
    night = make_night(8)
    fix_plan(night, by=None)
    pair = seatings(night)[0][0][:2]
    for order in (pair, pair[::-1]):
        desk.post(url("keep_apart", night), {"entry": order})
    assert night.kept_apart.count() == 1
    assert night.rounds.count() == 3
    assert not any(set(pair) <= set(table) for round in night.rounds.all() for table in round.seating)
    desk.post(url("keep_apart", night), {"entry": pair, "together": "yes"})
    assert not night.kept_apart.exists()


def test_a_pair_that_cannot_be_parted_is_pointed_out(desk):
    night = make_night(3)
    keep_apart(*night.entries.all()[:2], by=None)
    assert "Still together in 3 rounds" in desk.get(url("plan", night)).text


def test_a_swap_changes_two_seats_of_one_round_once_and_is_played(desk):
    night = make_night(4, table_size=2)
    [[a, b], [c, d]], *later = seatings(night)
    sent = {"entry": [a, d], "seen": fingerprint(coming_rounds(night)[0])}
    desk.post(url("swap", night, 1), sent)
    assert "The plan has changed" in desk.post(url("swap", night, 1), sent, follow=True).text
    start_now(night, by=None)
    assert [round.seating for round in night.rounds.all()] == [[[d, b], [c, a]], *later]


def test_a_bye_can_be_swapped_too(club):
    night = make_night(3, table_size=2)
    first = coming_rounds(night)[0]
    [[a, b]], [resting] = first.seating, first.byes
    swap_seats(night, 1, a, resting, by=None)
    assert night.rounds.values_list("seating", "byes").get(number=1) == ([[resting, b]], [a])


@pytest.mark.parametrize("ticked", [[], ["x", "y"], ["9" * 30, "1"]])
def test_a_swap_needs_two_players(desk, ticked):
    night = make_night(4)
    assert "exactly two players" in desk.post(url("swap", night, 1), {"entry": ticked}, follow=True).text


def test_no_swap_in_a_started_round_with_a_leaver_or_by_a_referee(referee):
    night = start_night(5)
    a, b, gone, *_rest = night.entries.all()
    withdraw(gone, by=None)
    with pytest.raises(Refused, match="has not started"):
        swap_seats(night, 1, a.pk, b.pk, by=None)
    with pytest.raises(Refused, match="players of this round"):
        swap_seats(night, 2, a.pk, gone.pk, by=None)
    with pytest.raises(Forbidden):
        swap_seats(night, 2, a.pk, b.pk, by=referee)


def test_a_swiss_round_is_planned_only_in_the_break_before_it(desk):
    night = start_night(4, format="swiss", table_size=2, hands_per_round=1, break_seconds=60)
    assert "in the break before it" in desk.get(url("plan", night)).text
    play_until(night, lambda night: night.break_ends_at)
    assert [plan["round"].number for plan in desk.get(url("plan", night)).context["rounds"]] == [2]
