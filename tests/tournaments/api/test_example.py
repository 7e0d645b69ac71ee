"""The example program and the reference page, on a real `trikon serve`."""

import subprocess
import sys

import httpx
from django.utils import timezone

from league.players.models import Club
from tests.conftest import make_staff
from tests.harness.processes import ROOT, wait_until
from tests.nights import make_night, make_players


def a_night_that_waits_for_one_more():
    Club.objects.create(pk=1, name="Sample club")
    make_staff("organiser", "organiser")
    later = timezone.now().replace(year=2099, day=1)
    night = make_night(
        make_players(2, is_bot=True), game="seka", round_count=2, hands_per_round=1, starts_at=later
    )
    return night.pk, make_players(1)[0].pk


def test_the_example_plays_a_seat_to_the_end_of_a_tournament(new_site):
    site = new_site()
    night, player = site.call(a_night_that_waits_for_one_more)
    tokens = [
        site.command("token", *who).stdout.strip() for who in (("--player", player), ("--staff", "organiser"))
    ]
    site.start()
    command = [sys.executable, "-I", "-S", ROOT / "examples/play_a_seat.py", site.local_url, str(night)]
    environment = site.env | {"TRIKON_TOKEN": tokens[0], "no_proxy": "*"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as example:
        try:
            wait_until(lambda: site.get(f"/api/v1/entries/?player={player}").json()["count"], "the entry")
            headers = {"Authorization": f"Bearer {tokens[1]}", "Idempotency-Key": "start"}
            start = f"{site.local_url}/api/v1/tournaments/{night}/start/"
            httpx.post(start, headers=headers, timeout=60, trust_env=False).raise_for_status()
            said = example.communicate(timeout=120)[0]
        finally:
            example.kill()

    assert example.returncode == 0
    assert site.get(f"/api/v1/tournaments/{night}/").json()["status"] == "finished"
    own = []
    for hand in site.get("/api/v1/hands/").json()["results"]:
        (seat,) = (one["seat"] for one in hand["seats"] if one["player"]["id"] == player)
        moves = site.get(f"/api/v1/hands/{hand['id']}/moves/").json()["results"]
        own += [move for move in moves if move["seat"] == seat]
    assert {move["how"] for move in own} == {"chosen"}
    assert [line.split()[2] for line in said.splitlines()[:-3]] == [move["move"] for move in own]
    assert said.splitlines()[-3].startswith("1. Player ")
    assert tokens[0] not in site.output


def test_the_reference_works_offline_within_the_content_security_policy(new_site, new_page):
    site = new_site()
    site.call(a_night_that_waits_for_one_more)
    page, asked = new_page(site.start()), []
    page.on("request", lambda request: asked.append(request.url))
    assert "default-src 'self'" in page.goto("/api/v1/docs/").headers["content-security-policy"]
    page.get_by_text("The members, in order of id").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.get_by_text('"Player 3"').wait_for()
    assert [url for url in asked if not url.startswith((site.url, "data:"))] == []
