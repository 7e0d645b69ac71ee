from datetime import UTC, date, datetime
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone
from icalendar import Calendar

from league.players.members import change_player
from league.players.sign_in import login_for
from league.refusals import Refused
from league.seasons.models import Division, Season
from tests.nights import make_night, make_players
from tests.tournaments.events.test_series import JAN_22, fridays
from tournaments.events.divisions import change_divisions
from tournaments.events.models import Series, Tournament
from tournaments.events.organiser_actions import cancel
from tournaments.events.scheduling import reschedule
from tournaments.events.series.lifecycle import end_series
from tournaments.events.series.nights import move_night, restore_night, skip_night

pytestmark = pytest.mark.usefixtures("clock")


def as_shown(page):
    with timezone.override("Europe/Berlin"):
        values = {field.name: field.value() for field in page.context["form"]}
    values["starts_at"] = f"{values['starts_at']:%Y-%m-%dT%H:%M}"
    return {name: value for name, value in values.items() if value is not False and value not in (None, [])}


def events(client, url="/calendar.ics"):
    return Calendar.from_ical(client.get(url).content).walk("VEVENT")


def test_an_organiser_repeats_a_tournament_then_skips_moves_changes_and_ends(client, organiser):
    client.force_login(organiser)
    like = f"/admin/events/series/add/like/{make_night(0, game='seka', round_count=5).pk}/"
    typed = as_shown(client.get(like)) | {"name": "Fridays", "weeks_ahead": 2}
    assert "Nothing was saved" in client.post(like, typed | {"repeat": "monthly_last"}).text
    page = client.post(like, typed).url
    assert "Every week, Friday at 19:00" in client.get(page).text
    assert "Every week" in client.get("/admin/events/series/").text
    nights = Tournament.objects.filter(series_night__isnull=False, status="scheduled")
    assert [(n.game, n.round_count, n.season is None) for n in nights.all()] == [("seka", 5, False)] * 2

    assert "refunded" in client.get(f"{page}2027-01-22/skip/").text
    assert "Skipped" in client.post(f"{page}2027-01-22/skip/", {"confirmed": "yes"}, follow=True).text
    assert "still ahead" in client.post(f"{page}2027-01-29/move/", {"starts_at": "2020-01-01T10:00"}).text
    client.post(f"{page}2027-01-29/move/", {"starts_at": "2027-01-30T12:00"})
    client.post(f"{page}settings/", as_shown(client.get(f"{page}settings/")) | {"round_count": 2})
    night = nights.get()
    assert (night.starts_at, night.round_count) == (datetime(2027, 1, 30, 11, tzinfo=UTC), 2)
    assert (Series.objects.get().first_day, night.season is None) == (date(2027, 1, 22), False)
    assert client.get(f"{page}2027-02-30/skip/").status_code == 404
    client.post(f"{page}2027-01-22/restore/")
    assert nights.count() == 2
    assert "has ended" in client.post(f"{page}end/", {"confirmed": "yes"}, follow=True).text
    assert not nights.exists()


def test_a_series_that_begins_in_the_skipped_hour_keeps_the_time_that_was_typed(client, organiser):
    client.force_login(organiser)
    add, settings = "/admin/events/series/add/", "settings/"
    typed = as_shown(client.get(add)) | {"name": "Owls", "starts_at": "2027-03-28T02:30"}
    page = client.post(add, typed).url
    client.post(page + settings, as_shown(client.get(page + settings)))
    assert "Every week, Sunday at 02:30" in client.get(page).text


def test_a_series_with_no_name_is_named_after_its_game(client, organiser):
    client.force_login(organiser)
    add = "/admin/events/series/add/"
    client.post(add, as_shown(client.get(add)) | {"name": "", "game": "seka"})
    assert Series.objects.get().name == "Seka"


def test_a_copy_is_offered_a_week_on_at_the_same_local_time(client, organiser):
    client.force_login(organiser)
    source = make_night(0, name="Bank, 26 March", starts_at=datetime(2027, 3, 26, 18, tzinfo=UTC))
    url = f"/admin/events/tournament/{source.pk}/copy/"
    client.post(url, as_shown(client.get(url)))
    copy = Tournament.objects.latest("pk")
    assert (copy.name, copy.starts_at) == ("Bank, 2 April", datetime(2027, 4, 2, 17, tzinfo=UTC))


def test_the_calendar_puts_a_night_on_its_local_day_and_links_the_feed(client):
    make_night(0, name="Late night", starts_at=datetime(2027, 1, 31, 23, 30, tzinfo=UTC))
    page = client.get("/calendar/2027/2/")
    assert [day for day, nights in page.context["days"] if nights] == [date(2027, 2, 1)]
    assert "/calendar.ics" in page.text
    assert client.get("/calendar/").context["is_empty"]
    assert client.get("/calendar/2027/13/").status_code == 404


def test_the_feed_follows_a_night_that_is_moved_and_cancelled(client):
    night = make_night(0, name="Сека; a, b\r\nEND:VEVENT")
    make_night(0, kind="practice")
    (before,) = events(client)
    cancel(reschedule(night, by=None, starts_at=datetime(2027, 4, 2, 17, tzinfo=UTC)), by=None)
    (after,) = events(client)
    assert (before["summary"], before["status"]) == ("Сека; a, b END:VEVENT", "CONFIRMED")
    assert (after["uid"], after["status"]) == (before["uid"], "CANCELLED")
    assert after.start == datetime(2027, 4, 2, 17, tzinfo=UTC)


def test_an_event_is_stamped_and_numbered_by_its_last_change_and_not_by_the_fetch(client, clock):
    def seen():
        clock.shift(60)
        (event,) = events(client)
        return event["sequence"], f"{event['dtstamp'].dt:%H:%M}"

    night = make_night(0)
    assert [seen(), seen()] == [(0, "18:00")] * 2
    reschedule(night, by=None, turn_seconds=30)
    assert seen() == (0, "18:00")
    reschedule(night, by=None, starts_at=datetime(2027, 4, 2, 17, tzinfo=UTC))
    assert seen() == (1, "18:03")
    cancel(night, by=None)
    assert seen() == (2, "18:04")


def test_renaming_a_division_revises_its_nights_and_no_others(client):
    season = Season.objects.create(name="Spring", starts_on=date(2027, 1, 1))

    def seen_with(*names):
        change_divisions(season, [Division(name=name) for name in names], by=None)
        return sorted((str(event["summary"]), event["sequence"]) for event in events(client))

    seen_with("First", "Second")
    for name, division in (("A", 1), ("B", 2), ("C", None)):
        make_night(0, name=name, division=division)
    assert seen_with("Premier", "Second ") == [("A · Premier", 1), ("B · Second", 0), ("C", 0)]
    with pytest.raises(Refused):
        seen_with("Same", "Same")
    assert seen_with("Premier", "Second") == [("A · Premier", 1), ("B · Second", 0), ("C", 0)]


def test_an_empty_feed_has_the_one_component_that_a_calendar_must_have(client):
    (zone,) = Calendar.from_ical(client.get("/calendar.ics").content).subcomponents
    assert (zone.name, [part.name for part in zone.subcomponents]) == ("VTIMEZONE", ["STANDARD"])


def test_a_night_that_is_held_after_all_is_one_event(client):
    series, seen = fridays(weeks_ahead=1), []
    later = datetime(2027, 1, 23, 18, tzinfo=UTC)
    for act in (skip_night, restore_night, skip_night, partial(move_night, starts_at=later)):
        act(series, JAN_22, by=None)
        seen += events(client)
    assert [day.day for day, nights in client.get("/calendar/").context["days"] if nights] == [23]
    end_series(series, by=None)
    seen += events(client)
    assert len({event["uid"] for event in seen}) == 1
    assert [event["sequence"] for event in seen] == [1, 2, 3, 4, 5]
    assert [event["status"] for event in seen] == ["CANCELLED", "CONFIRMED"] * 2 + ["CANCELLED"]


def test_a_members_only_club_gives_its_feed_to_a_members_address_alone(client, club):
    club.members_only = True
    club.save()
    (member,) = make_players(1)
    make_night(0)
    client.force_login(login_for(member))
    url = client.get("/calendar/").context["feed_url"]
    assert len(events(Client(), url)) == 1
    assert [Client().get(other).status_code for other in ("/calendar.ics", f"{url}x")] == [403, 403]
    change_player(member, by=None, retired=True)
    assert Client().get(url).status_code == 403
