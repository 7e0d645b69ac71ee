"""The first steps, and the rehearsal that the desk starts as a second process."""

import sqlite3
from contextlib import closing

import httpx
import psutil
import pytest

from league.live.room import RoomChoice, room
from league.players.setup import set_up_club
from tests.harness.processes import wait_until
from tests.nights import make_players, start_night
from tournaments.rehearsal import process

PASSWORD = "quiet-green-baize"


def test_the_first_steps_are_ticked_and_a_rehearsal_may_be_skipped(
    client, organiser, monkeypatch, settings, tmp_path
):
    def steps():
        context = client.get("/admin/").context
        return [step.done for step in context["checklist"]], context["next_step"] and context[
            "next_step"
        ].link.url

    settings.TRIKON_HOME = tmp_path
    monkeypatch.setattr(room, "port", 8000)
    client.force_login(organiser)
    assert steps() == ([False] * 5, "/admin/rehearsal/")
    players = make_players(2)
    assert steps() == ([False, True, False, False, False], "/admin/events/tournament/add/")
    monkeypatch.setattr(room, "choice", RoomChoice("lo", "127.0.0.1", 8000))
    assert steps()[0] == [False, True, False, True, False]
    start_night(players)
    assert steps() == ([], None)
    assert "Rehearse when it is over" in client.get("/admin/rehearsal/", HTTP_HOST="127.0.0.1").text
    assert "only on the computer that runs Trikon" in client.get("/admin/rehearsal/").text


@pytest.mark.parametrize("door", ["/rehearsal/enter/anything/", "/rehearsal/end/", "/rehearsal/projector/"])
def test_a_rehearsals_doors_do_not_exist_in_a_club(club, client, door):
    assert client.get(door).status_code == client.post(door).status_code == 404


def test_a_server_starts_none(client, organiser):
    client.force_login(organiser)
    assert "runs on a server" in client.post("/admin/rehearsal/", {"game": "bank"}, follow=True).text
    assert process.current_rehearsal() is None


def new_club():
    set_up_club("Real club", username="olga", password=PASSWORD)


def rows_of(site):
    with closing(sqlite3.connect(site.home / "trikon.sqlite3")) as database:
        # The club's own clock writes these, the check of the books about a minute after the start.
        return {
            row for row in database.iterdump() if "live_heartbeat" not in row and "ledger_check" not in row
        }


def test_a_rehearsal_leaves_nothing_even_if_trikon_is_killed(new_site):
    def post(address, cookie="csrftoken", **fields):
        return browser.post(address, data=fields, headers={"X-CSRFToken": browser.cookies[cookie]})

    site = new_site()
    site.call(new_club)
    site.start()
    with httpx.Client(base_url=site.local_url, follow_redirects=True, trust_env=False, timeout=60) as browser:
        browser.get("/admin/login/")
        post("/admin/login/?next=/admin/", username="olga", password=PASSWORD)
        before = rows_of(site)
        for _twice in range(2):
            waiting = post("/admin/rehearsal/", game="seka").url
        [child] = psutil.Process(site.web.pid).children()
        wait_until(lambda: "url=" in browser.get(waiting).headers["Refresh"], "the rehearsal")
        door = httpx.URL(browser.get(waiting).headers["Refresh"].partition("url=")[2])
        assert browser.get(door.join("../wrong/")).status_code == 404

        control_room = browser.get(door)
        assert "Bot 7" in control_room.text
        assert browser.get(door.join("/demo/staff/")).status_code == 404
        started = post(control_room.url.join("start/"), "trikon_rehearsal_csrf", confirmed="yes")
        assert "press nothing" not in control_room.text + started.text
        seat = browser.get(door.join("/me/table/"))
        assert seat.url.path.startswith("/tables/")
        assert "Sample club" not in seat.text + browser.get(door.join("/rehearsal/projector/")).text
        assert "A rehearsal is open" in browser.get("/admin/").text

    psutil.Process(site.web.pid).kill()
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE, "its end")
    site.start()
    wait_until(lambda: not any((site.home / "rehearsals").iterdir()), "its folder to go")
    assert rows_of(site) == before
