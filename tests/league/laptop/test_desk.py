"""Letting phones in, staying awake and stopping, on a real site whose networks are on loopback."""

import os
import sys

import pytest

from league.audit.models import AuditEntry
from tests.harness.processes import wait_until
from tests.league.backups import sample_club
from tests.league.laptop.conftest import is_listening, set_networks

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has all of 127.0.0.0/8.")
PAGE = "/admin/computer/"
WIFI, CABLE, RENUMBERED, PHONE = "127.0.0.2", "127.0.0.3", "127.0.0.4", "127.0.0.9"


def last_acts(count):
    return list(AuditEntry.objects.order_by("-pk").values_list("act", flat=True)[:count])[::-1]


def test_an_evening_from_letting_phones_in_to_stopping(new_site, device):
    site = new_site(DJANGO_SETTINGS_MODULE="tests.league.laptop.settings")
    held, inhibitor = site.folder / "held", site.folder / "systemd-inhibit"
    inhibitor.write_text(f'#!/bin/sh\necho "$1" > {held}; cat; rm {held}\n')
    inhibitor.chmod(0o700)
    site.env |= {"PATH": f"{site.folder}:{os.environ['PATH']}", "DISPLAY": "made up"}
    set_networks(site, wlan0=WIFI, eth0=CABLE)
    site.call(sample_club.fill)
    desk = device(site.start().local_url)
    desk.sign_in_as_organiser()

    def wait_for(text):
        wait_until(lambda: text in desk.get(PAGE).text, repr(text), 60)

    assert not is_listening(WIFI, site.port)
    assert "not on that network" in desk.send_form(PAGE + "let-in/", address="0.0.0.0").text
    desk.send_form(PAGE + "let-in/", address=CABLE)
    wait_for("Waiting for the first")
    assert not is_listening(WIFI, site.port)
    assert f"http://{CABLE}:{site.port}/in/" in desk.get("/admin/players/player/1/card/").text
    assert device(f"http://{CABLE}:{site.port}", CABLE).get("/").status_code == 200
    assert "got through" not in desk.get(PAGE, headers={"X-Forwarded-For": PHONE}).text
    device(f"http://{CABLE}:{site.port}", PHONE).get("/")
    assert "1 device has got through" in desk.get(PAGE).text

    wait_until(lambda: held.exists() and "sleep" in held.read_text(), "the computer to be kept awake")
    site.web.popen.send_signal(9)
    site.web.popen.wait()
    wait_until(lambda: not held.exists(), "a killed site to let the computer sleep")

    set_networks(site, wlan0=WIFI, eth0=RENUMBERED)
    site.start()
    wait_until(lambda: is_listening(RENUMBERED, site.port), "the remembered network")
    assert f"lead to http://{CABLE}:{site.port}" in desk.get("/admin/").text
    question = desk.send_form(PAGE + "let-in/", address=WIFI)
    assert "Change the address for phones?" in question.text and is_listening(RENUMBERED, site.port)
    desk.send_form(question.url, confirmed="yes")
    wait_until(lambda: is_listening(WIFI, site.port) and not is_listening(RENUMBERED, site.port))

    assert "during play?" in desk.send_form(PAGE + "shut-out/").text
    desk.send_form(PAGE + "shut-out/", confirmed="yes")
    wait_until(lambda: not is_listening(WIFI, site.port), "phones to be shut out")
    assert "during play?" in desk.send_form(PAGE + "stop/").text
    assert not (site.home / "stop").exists()
    assert "Trikon has stopped" in desk.send_form(PAGE + "stop/", confirmed="yes").text
    assert site.web.popen.wait(60) == 0 and "Traceback" not in site.output
    opened = "Opened the site to phones"
    assert site.call(last_acts, 3) == [opened, "Closed the site to phones", "Stopped Trikon"]


def test_a_server_cannot_be_stopped_or_opened_from_the_desk(client, organiser, settings):
    client.force_login(organiser)
    for act in ("stop/", "let-in/", "shut-out/"):
        assert "runs on a server" in client.post(PAGE + act, {"confirmed": "yes"}, follow=True).text
    assert not (settings.TRIKON_HOME / "stop").exists()
