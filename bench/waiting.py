"""How long moves wait while staff and visitors ask for costly things: `python -m bench.waiting [--short]`.

Sixty players play in embedded mode, as in `bench.load`. Meanwhile the organiser does each of the longest
writes through the site, and then visitors ask for the season's results all at once. A move's wait is the
time from its tap to its frame on the other players' streams. `--short` has a fifth of the data.
"""

import argparse
import asyncio
import re
import sys
import time
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

import httpx

from bench.crowd import Crowd
from bench.figures import Figure, show
from bench.load import fill
from bench.stage import count_saved, play_old_night, stage, start_a_large_night
from tests.harness.sites import Site

PLAYERS, FIELD, VISITORS = 60, 20, 30
NIGHTS, REGULARS, ROSTER, ENTRANTS, ROUNDS = 1000, 300, 2000, 1000, 5
MAX_WAIT_SECONDS, MAX_PAGE_KB = 1, 300
FIRST_DAY = datetime.now(UTC).date() - timedelta(days=NIGHTS + 10)
PREVIEWED = re.compile(r'name="previewed" value="(\w+)"')


def sample_name(number: int) -> str:
    """Far enough from every other for the import to ask nothing."""
    rng = Random(number)
    return " ".join("".join(rng.choices("bdgklmnprstvzaeiou", k=9)).title() for _word in range(2))


def sheet_of_nights(nights: int) -> str:
    rng, lines = Random(1), ["Date,Name,Place"]
    for day in (FIRST_DAY + timedelta(days=number) for number in range(nights)):
        field = enumerate(rng.sample(range(REGULARS), FIELD), 1)
        lines += [f"{day},{sample_name(regular)},{place}" for place, regular in field]
    return "\n".join(lines)


def sheet_of_members(members: int) -> str:
    numbers = range(REGULARS, REGULARS + members)
    return "Name,E-mail,Chips\n" + "\n".join(f"{sample_name(n)},m{n}@example.org,500" for n in numbers)


def browser(site: Site, **cookies: str) -> httpx.AsyncClient:
    token = "b" * 32
    cookies, headers = cookies | {"csrftoken": token}, {"X-CSRFToken": token}
    return httpx.AsyncClient(
        base_url=site.local_url, cookies=cookies, headers=headers, timeout=300, trust_env=False
    )


async def send(
    desk: httpx.AsyncClient, method: str, path: str, status: int, **content: Any
) -> httpx.Response:
    response = await desk.request(method, path, **content)
    assert response.status_code == status, f"{path} gave {response.status_code}: {response.text[:300]}"
    return response


async def import_sheet(desk: httpx.AsyncClient, path: str, sheet: str, **choices: object) -> None:
    files = {"file": ("sample.csv", sheet.encode())}
    preview = (await send(desk, "POST", path, 302, data=choices, files=files)).headers["location"]
    [previewed] = PREVIEWED.findall((await send(desk, "GET", preview, 200)).text)
    await send(desk, "POST", preview, 302, data={"previewed": previewed, "add_new": "on", "confirmed": "yes"})


async def ask_and_hang_up(site: Site, path: str) -> None:
    _reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: django_language=ru\r\n\r\n".encode())
    writer.close()


async def during(crowd: Crowd, visitor: httpx.AsyncClient, what: str, *acts: Awaitable[object]) -> Figure:
    """The longest waits of a move and of the home page, until three seconds after the acts are over."""
    since, pages = time.time(), []
    acting = asyncio.gather(*acts)
    until = float("inf")
    while time.time() < until + 3:
        asked = time.time()
        await send(visitor, "GET", "/", 200)
        pages.append(time.time() - asked)
        await asyncio.sleep(0.3)
        until = min(until, time.time()) if acting.done() else until
    await acting
    moves = crowd.delays(since, until + 1)
    move, page = max(moves, default=float("inf")), max(pages)
    measured = f"{move:.2f} s for a move, {page:.2f} s for a page; done in {until - since:.0f} s"
    return Figure(what, measured, f"{MAX_WAIT_SECONDS} s", max(move, page) <= MAX_WAIT_SECONDS)


async def measure(site: Site, part: int) -> list[Figure]:
    club = site.call(play_old_night, str(FIRST_DAY - timedelta(days=1)))
    nights, members = NIGHTS // part, ROSTER // part
    sheets = sheet_of_nights(nights), sheet_of_members(members)
    season, results = club["season"], f"/season/{club['season']}/results.xlsx"
    crowd, figures = await fill(site, PLAYERS), []
    async with browser(site, sessionid=club["session"]) as desk, browser(site) as visitor:

        async def note(what: str, *acts: Awaitable[object]) -> None:
            figures.append(await during(crowd, visitor, what, *acts))

        await note(
            f"{nights:,} nights of {FIELD} are imported",
            import_sheet(desk, "/admin/seasons/night/import/", sheets[0], season=season, game="bank"),
        )
        ruling = {"json": club["ruling"] | {"reason": "Sample"}, "headers": {"Idempotency-Key": "sample"}}
        await note("The oldest night is ruled on", send(desk, "POST", "/api/v1/rulings/", 201, **ruling))
        rules = {"best_results": 10}
        await note(
            "The season's rules change", send(desk, "PATCH", f"/api/v1/seasons/{season}/", 200, json=rules)
        )
        merge = "/admin/members/{}/merge/{}/".format(*club["twins"])
        await note("Two members are merged", send(desk, "POST", merge, 302, data={"confirmed": "yes"}))
        await note(
            f"{members:,} members are imported", import_sheet(desk, "/admin/roster/import/", sheets[1])
        )
        await note(
            f"{VISITORS} ask for `results.xlsx` and hang up",
            *(ask_and_hang_up(site, results) for _visitor in range(VISITORS)),
        )
        await note(
            f"{VISITORS} download it at once",
            *(send(visitor, "GET", results, 200) for _visitor in range(VISITORS)),
        )
        crowd.leave()
        night = await asyncio.to_thread(site.call, start_a_large_night, ENTRANTS // part, ROUNDS)
        for name, path in [("standings", ""), ("seating", "seating/")]:
            size = len((await send(visitor, "GET", f"/tournaments/{night}/{path}", 200)).content) // 1000
            what = f"The {name} of {ENTRANTS // part:,} entrants, unpacked"
            figures.append(Figure(what, f"{size} KB", f"{MAX_PAGE_KB} KB", size <= MAX_PAGE_KB))
    saved, errors = site.call(count_saved), crowd.errors + ["a traceback"] * ("Traceback" in site.output)
    return [
        *figures,
        Figure("Nights rated, jobs left", str(saved), str([nights + 1, 0]), saved == [nights + 1, 0]),
        Figure("Errors", "; ".join(errors[:3]) or "none", "none", not errors),
    ]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true")
    with stage("embedded") as site:
        figures = asyncio.run(measure(site, 5 if parser.parse_args(arguments).short else 1))
    return show(f"Embedded mode: the longest wait while {PLAYERS} play", figures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
