"""Installs the wheel in a new environment with no test tools, and uses it as the manual says.

`make try-wheel` runs this. Give a requirement, such as git+file:///path/to/checkout, to try it instead.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
import venv
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from tests.harness.processes import ROOT, Process, clean_environment, free_port, wait_until
from tests.harness.server_mode import RedisServer, scratch_database

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
PASSWORD = "a long sample password"


def install(folder, requirement):
    if requirement is None:
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        (requirement,) = map(str, folder.glob("trikon-*.whl"))
    venv.create(folder / "venv")
    pinned = ["--no-compile", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*PIP, "--python", folder / "venv", "install", *pinned, requirement], check=True)
    return folder / "venv" / ("Scripts" if os.name == "nt" else "bin")


class Installation:
    """The installed programs, run from a folder where the checkout cannot be imported."""

    def __init__(self, programs, folder, **variables):
        folder.mkdir()
        self.programs, self.folder = programs, folder
        self.env = clean_environment(TRIKON_HOME=str(folder / "club"), no_proxy="*", **variables)
        del self.env["PYTHONPATH"]

    def trikon(self, *arguments):
        command = [self.programs / "trikon", *map(str, arguments)]
        return subprocess.check_output(command, cwd=self.folder, env=self.env, encoding="utf-8").strip()

    @contextmanager
    def running(self, program, *arguments, **variables):
        command, log = [self.programs / program, *map(str, arguments)], self.folder / uuid.uuid4().hex
        process = Process(command, log, self.env | variables, cwd=self.folder)
        try:
            yield process
        except BaseException:
            print(f"--- {program} {arguments}\n{process.output[-4000:]}", file=sys.stderr)
            raise
        finally:
            process.kill()

    @contextmanager
    def serving(self, *options):
        port = free_port()
        with (
            self.running("trikon", "serve", "--port", port, *options) as web,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
        ):
            web.wait_for_output("Ctrl-C")
            yield web, client


def rehearse_and_visit_the_demo(site):
    rehearsal = site.trikon("rehearse", "--game", "seka", "--players", 6, "--hands", 2, "--json")
    assert len(json.loads(rehearsal)["standings"]) == 6
    with site.serving("--demo") as (_, client):
        home = client.get("/", headers={"Cookie": "django_language=en"}).text
        assert "Sample club" in home, "The demo's home page is not there."
        assert "Турниры" in client.get("/", headers={"Cookie": "django_language=ru"}).text
        files = set(re.findall(r'"(/static/[^"]+)"', home + client.get("/admin/login/").text))
        assert files and all(client.get(file).raise_for_status().content for file in files)


def set_up_the_club(client, link):
    answers = {"name": "Sample club", "language": "en", "time_zone": "UTC", "username": "organiser"}
    answers |= {"password": PASSWORD, "password_again": PASSWORD}
    answers["csrfmiddlewaretoken"] = client.get(link).cookies["csrftoken"]
    assert client.post(link, data=answers).is_redirect
    client.cookies.clear()


def play_a_night(site, *, celery=()):
    """Three programs pay 100 each and play. Only Celery deals the later hands and starts the second round."""
    with site.serving() as (web, client), ExitStack() as processes:
        for command, ready in celery:
            started = site.running("celery", "-A", "league.site", command, "--loglevel=INFO")
            processes.enter_context(started).wait_for_output(ready)
        set_up_the_club(client, re.search(r"/setup/\w+/", web.output)[0])
        wait_until(lambda: client.get("/healthz").is_success, "the clocks", 60)
        client.headers["Authorization"] = f"Bearer {site.trikon('token', '--staff', 'organiser')}"

        def api(path, body=None):
            method, key = "GET" if body is None else "POST", {"Idempotency-Key": uuid.uuid4().hex}
            response = client.request(method, f"/api/v1/{path}", json=body, headers=key)
            assert response.is_success, response.text
            return response.json()

        players = [api("players/", {"name": f"Sample {name}"})["id"] for name in ("Ann", "Boris", "Vera")]
        api("ledger/postings/", {"kind": "issue", "players": players, "amount": 500, "reason": "Sample"})
        settings = {"name": "Sample night", "game": "seka", "starts_at": "2099-01-01T19:00", "buy_in": 100}
        settings |= {"round_count": 2, "hands_per_round": 2, "gap_seconds": 1, "break_seconds": 1}
        night = api("tournaments/", settings)["id"]
        example = [ROOT / "examples/play_a_seat.py", str(client.base_url), night]
        for player in players:
            token = site.trikon("token", "--player", player)
            processes.enter_context(site.running("python", *example, TRIKON_TOKEN=token))
        wait_until(lambda: api(f"entries/?tournament={night}")["count"] == 3, "the entries")
        api(f"tournaments/{night}/start/", {})
        wait_until(lambda: time.sleep(0.5) or api(f"tournaments/{night}/")["status"] == "finished", "the end")
        assert api(f"tournaments/{night}/payouts/", {})["paid"] == 300
        balances = {player: api(f"players/{player}/balance/")["balance"] for player in players}
        standings = api(f"tournaments/{night}/standings/")["results"]
        winners = [row["player"]["id"] for row in standings if row["place"] == 1]
        assert balances == {one: 400 + (300 // len(winners) if one in winners else 0) for one in players}
        assert api("hands/")["count"] == 4
        site.trikon("verify")


def main():
    with tempfile.TemporaryDirectory(prefix="trikon-installed-") as name, ExitStack() as services:
        folder = Path(name)
        programs = install(folder, next(iter(sys.argv[1:]), None))
        rehearse_and_visit_the_demo(Installation(programs, folder / "demo"))
        print("The installed program rehearsed, and served the demo with its templates, styles and Russian.")
        play_a_night(Installation(programs, folder / "embedded"))
        print("It played a night to its prizes in embedded mode.")
        if not os.environ.get("DATABASE_URL"):
            print("Server mode was left out: DATABASE_URL is not set.")
            return
        redis = RedisServer(folder).start()
        services.callback(redis.kill)
        database = services.enter_context(scratch_database())
        server = Installation(programs, folder / "server", DATABASE_URL=database, REDIS_URL=redis.url)
        play_a_night(server, celery=[("worker", "ready."), ("beat", "beat: Starting")])
        print("It played a night to its prizes in server mode.")


if __name__ == "__main__":
    main()
