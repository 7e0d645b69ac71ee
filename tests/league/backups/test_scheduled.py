from datetime import timedelta
from threading import Event

import pytest
from django.urls import reverse

from league.audit.models import AuditEntry
from league.backups import archive, listing, scheduled, schema
from league.backups.create import Interrupted
from league.site.celery import app
from tests.harness.processes import wait_until
from tests.league.backups import sample_club
from tests.nights import play_until, start_night
from tournaments.events.progress import any_running


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.TRIKON_HOME = tmp_path


def days():
    return [backup.made_at.day for backup in listing.list_backups(listing.Occasion.DAILY)]


def test_one_is_made_each_day_and_only_the_stated_number_kept(clock, settings):
    settings.TRIKON_KEEP_BACKUPS = 2
    manual = scheduled.back_up_now(by=None)
    (own := listing.folder() / "mine.trikon").write_text("")
    for hours, expected in [(0, [15]), (23, [15]), (1, [16, 15]), (24 * 7, [23, 16])]:
        clock.shift(timedelta(hours=hours))
        scheduled.make_daily_if_due()
        assert days() == expected
    assert manual.exists() and own.exists()


def test_the_daily_one_waits_for_the_end_of_play(clock):
    scheduled.make_daily_if_due()
    clock.shift(timedelta(hours=25))
    night = start_night(2, round_count=1, hands_per_round=1)
    scheduled.make_daily_if_due(any_running)
    assert days() == [15]
    play_until(night)
    scheduled.make_daily_if_due(any_running)
    assert days() == [16, 15]


def test_play_that_never_ends_puts_it_off_by_six_hours_at_most(clock):
    start_night(2)
    for minutes, expected in [(0, [15]), (30 * 60 - 1, [15]), (1, [17, 15])]:
        clock.shift(timedelta(minutes=minutes))
        scheduled.make_daily_if_due(any_running)
        assert days() == expected


def test_one_that_is_being_made_gives_way_when_the_site_stops(club):
    stopping = Event()
    stopping.set()
    with pytest.raises(Interrupted):
        scheduled.make_daily_if_due(stopping=stopping)
    assert list(listing.folder().iterdir()) == []


def test_a_backup_of_a_site_that_was_never_set_up_does_not_stop_it_starting(db):
    scheduled.save_backup(listing.Occasion.DAILY)
    listing.require_no_lost_club()
    assert (len(listing.list_backups()), listing.newest_sound()) == (1, None)


def test_a_site_with_no_club_makes_none_and_stays_fit_to_restore_however_long_it_runs(db):
    app.loader.import_default_modules()
    assert "check_books" in app.conf.beat_schedule
    for entry in app.conf.beat_schedule.values():
        app.tasks[entry["task"]].run()
    scheduled.make_daily_if_due()
    assert (schema.holds_data(), days()) == (False, [])


def test_one_that_was_missed_is_made_at_the_next_start(new_site):
    site = new_site()
    site.call(sample_club.fill)
    (site.home / "backups").mkdir()
    (site.home / "backups/2020-01-01-000000-daily.trikon").write_text("")
    site.start()
    wait_until(lambda: len(list(site.home.glob("backups/*-daily.trikon"))) == 2, "the daily backup")
    with max(site.home.glob("backups/*.trikon")).open("rb") as file:
        assert any("Sample club" in line for line in archive.read(file)[1])


def test_no_backup_can_be_downloaded_during_play(client, organiser):
    night = start_night(2, round_count=1, hands_per_round=1)
    client.force_login(organiser)
    page = client.post(reverse("backups:list"), follow=True).text
    (made,) = listing.list_backups()
    address = reverse("backups:download", args=[made.path.name])
    assert "until play is over" in page and address not in page
    assert client.get(address).status_code == 302

    play_until(night)
    assert address in client.get(reverse("backups:list")).text
    assert client.get(address).getvalue() == made.path.read_bytes()
    assert AuditEntry.objects.filter(act="Downloaded a backup", actor_id=organiser.pk).count() == 1
    assert client.get(reverse("backups:download", args=["secret_key"])).status_code == 404


def test_backups_are_for_organisers_alone(client, referee, treasurer):
    address = reverse("backups:download", args=[scheduled.back_up_now(by=None).name])
    assert client.get(address).url.startswith("/admin/login/")
    for user in (referee, treasurer):
        client.force_login(user)
        assert client.get(address).status_code == client.post(reverse("backups:list")).status_code == 403


def test_the_desk_warns_of_a_late_backup_and_a_disk_that_is_nearly_full(
    client, organiser, clock, monkeypatch
):
    client.force_login(organiser)
    scheduled.make_daily_if_due()
    assert "backup is late" not in client.get("/admin/").text
    clock.shift(timedelta(days=3))
    monkeypatch.setattr("league.desk.sections.free_bytes", lambda: 2**20)
    page = client.get("/admin/").text
    assert "backup is late" in page and "nearly full" in page
