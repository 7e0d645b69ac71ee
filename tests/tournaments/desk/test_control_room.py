from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse

from league.audit.models import AuditEntry
from tests.nights import PLAYER_LOSES, deal_next, make_night, play, play_until, start_night, unclosed_tables
from tests.tournaments.desk.addresses import url
from tournaments.clock.models import Failure
from tournaments.events.models import Entry
from tournaments.payouts.settlement import pay, settle
from tournaments.tables.models import Participant, Seat

CONFIRMED = {"confirmed": "1"}

pytestmark = pytest.mark.usefixtures("clock")


def test_the_next_step_follows_the_check_in(desk):
    night = make_night(3, check_in=True)
    first, second, _third = night.entries.all()
    assert "3 players have not checked in" in desk.get(url("night", night)).text
    for entry in (first, second):
        page = desk.post(url("present", night, entry), follow=True).text
    assert "1 player has not checked in" in page
    assert "Checked in: 2" in page
    assert "Checked in: 1" in desk.post(url("present", night, first), {"present": "no"}, follow=True).text


def test_after_play_an_organiser_who_is_also_treasurer_is_led_to_the_prizes(desk, organiser, treasurer):
    night = start_night(2, round_count=1, hands_per_round=1, added_chips=100)
    play_until(night)
    settle(night.pk)
    prizes = reverse("payouts:payout", args=[night.pk])
    assert prizes not in desk.get(url("night", night)).text
    organiser.groups.add(*treasurer.groups.all())
    assert prizes in desk.get(url("night", night)).text
    pay(night, by=None)
    assert prizes not in desk.get(url("night", night)).text


def test_it_shows_hands_who_is_away_and_a_step_that_keeps_failing(desk):
    night = start_night(5)
    Participant.objects.filter(player__name="Player 2").update(away=True)
    Failure.objects.create(
        task="t", row_id=1, tournament=night, error="KeyError", count=3, retry_at=night.starts_at
    )
    page = desk.get(url("night", night)).text
    assert page.count("Hand 1 of 12") == 2
    assert "Away: Player 2" in page
    assert "keeps failing (KeyError)" in page


def test_a_referee_pauses_one_table_and_may_do_nothing_else(client, referee, clock):
    night, other = start_night(5), start_night(2)
    table, entry = unclosed_tables(night)[1], night.entries.first()
    client.force_login(referee)
    assert "Resume the table" in client.post(url("pause_table", night, table), follow=True).text
    assert [one.paused_alone for one in unclosed_tables(night)] == [False, True]
    assert "Resume the table" not in client.post(url("resume_table", night, table), follow=True).text
    assert client.post(url("pause_table", other, table)).status_code == 404
    addresses = [url(name, night) for name in ("announce", "take_down", "add_time", "round_times", "plan")]
    addresses += [
        url(name, night, entry) for name in ("present", "move_player", "rebuy", "end_round", "swap")
    ]
    assert {client.post(address, CONFIRMED).status_code for address in addresses} == {403}


def test_what_cannot_be_done_says_why(desk):
    night = start_night(4, table_size=2)
    page = desk.get(url("night", night)).text
    assert "A round is still being played" in page
    assert "it has no clock to add to" in page
    assert url("add_time", night) not in page
    entry = night.entries.first()
    assert "has a free chair" in desk.get(url("move_player", night, entry), follow=True).text
    assert "has no rebuys" in desk.get(url("rebuy", night, entry), follow=True).text


def test_added_time_shows_on_a_clock_that_stands_still_in_a_pause(desk, clock):
    night = start_night(2, round_minutes=10)
    clock.shift(90)
    desk.post(url("pause", night))
    assert "field-error" in desk.post(url("add_time", night), CONFIRMED | {"minutes": "241"}).text
    clock.shift(20)
    assert ">13:30<" in desk.post(url("add_time", night), CONFIRMED | {"minutes": "5"}, follow=True).text


def test_ending_a_round_asks_first_and_an_old_page_cannot_end_the_next(desk):
    night = start_night(2)
    assert "You can undo this" in desk.post(url("end_round", night, 1)).text
    assert unclosed_tables(night)[0].hands_planned == 12
    desk.post(url("end_round", night, 1), CONFIRMED)
    play_until(night, lambda night: night.round_number == 2)
    assert night.rounds.get(number=1).tables.get().hands_dealt == 1
    assert "That round is already over" in desk.post(url("end_round", night, 1), CONFIRMED, follow=True).text
    assert unclosed_tables(night)[0].hands_planned == 12


def test_a_moved_player_changes_table_after_their_hand(desk):
    night = start_night(5)
    large, small = unclosed_tables(night)
    entry = night.entries.filter(participant__seat__table=large).first()
    assert (
        "→ 2"
        in desk.post(url("move_player", night, entry), CONFIRMED | {"table": small.pk}, follow=True).text
    )
    play_until(night, lambda night: not night.entries.exclude(move_to=None).exists())
    assert Seat.objects.get(participant__entry=entry).table == small


def test_a_player_who_is_out_is_bought_back_in(desk):
    settings = {"format": "knockout", "preset": "stake_first", "max_rebuys": 1, "break_seconds": 60}
    night = start_night(2, PLAYER_LOSES, starting_chips=10, levels=[10], **settings)
    play(unclosed_tables(night)[0], "bet 10", "stand")
    deal_next(night)
    out = night.entries.get(status=Entry.Status.OUT)
    page = desk.get(url("night", night)).text
    assert url("rebuy", night, out) in page
    assert "Last rebuys close in" in page
    desk.post(url("rebuy", night, out), CONFIRMED)
    out.refresh_from_db()
    assert (out.status, out.rebuys) == (Entry.Status.ENTERED, 1)


def test_round_times_are_club_time_and_must_be_in_order(desk):
    night = start_night(2)
    backwards = {"2": "2027-01-15T21:00", "3": "2027-01-15T20:00"}
    assert list(desk.post(url("round_times", night), CONFIRMED | backwards).context["form"].errors) == ["3"]
    assert not night.rounds.exclude(set_time=None).exists()
    desk.post(url("round_times", night), CONFIRMED | {"2": "2027-01-15T21:00"})
    assert night.rounds.get(number=2).set_time == datetime(2027, 1, 15, 20, tzinfo=UTC)
    desk.post(url("round_times", night), CONFIRMED | {"2": ""})
    assert not night.rounds.exclude(set_time=None).exists()


def test_an_announcement_is_plain_text_on_every_screen_until_it_is_taken_down(desk):
    night = start_night(2)
    screens = [reverse(f"lobby:{name}", args=[night.pk]) for name in ("tournament", "projector")]
    screens.append(reverse("lobby:table", args=[unclosed_tables(night)[0].pk]))
    desk.post(url("announce", night), {"text": "Old news"})
    desk.post(url("announce", night), {"text": "Tea <b>now</b>"})
    for wrong in ("  ", "x" * 201):
        assert "up to 200 characters" in desk.post(url("announce", night), {"text": wrong}, follow=True).text
    for page in (desk.get(screen).text for screen in screens):
        assert "Tea &lt;b&gt;now" in page
        assert "Old news" not in page
    assert AuditEntry.objects.filter(act="Made an announcement").count() == 2
    desk.post(url("take_down", night))
    assert not any("Tea &lt;" in desk.get(screen).text for screen in screens)


def test_an_announcement_does_not_outlast_the_play(desk, clock):
    night = start_night(2)
    desk.post(url("announce", night), {"text": "Tea now"})
    clock.shift(timedelta(seconds=1))
    assert "Tea now" not in desk.post(url("cancel", night), CONFIRMED, follow=True).text


def test_each_role_is_offered_its_own_part_in_refereeing(client, organiser, referee):
    night = start_night(4)
    for user, offered, withheld in [
        (referee, "Make a ruling", "Open a dispute for a player"),
        (organiser, "Open a dispute for a player", "Make a ruling"),
    ]:
        client.force_login(user)
        page = client.get(f"/admin/events/tournament/{night.pk}/").text
        assert offered in page and withheld not in page
