"""What an idle site costs, and what the table page weighs: `python -m bench.footprint [MODE]`.

Idle: the old club of `bench.big_club` is served with no page open and no move made. The figure is the
CPU time over 30 seconds of all its processes: in server mode the web process, the worker and beat, but
not PostgreSQL or Redis. The day's backup and check of the books are left out.

Weight: Chromium, at the size of a phone and with an empty cache, opens a seated player's table in
Russian. The figure is every byte that it receives in the first three seconds after loading, headers and the
live stream included.
"""

import json
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from bench.big_club import old_club, serve
from bench.figures import Figure, show
from bench.pages import TICKETS
from bench.stage import available_modes, cpu_seconds
from tests.harness.browsers import NO_CHROMIUM, chromium_path
from tests.harness.sites import Site

SETTLING_SECONDS, IDLE_SECONDS = 5, 30
MAX_PERCENT, MAX_KB = 3, 150


def idle_percent(site: Site) -> float:
    def spent() -> float:
        return sum(cpu_seconds(one.pid) for one in site.processes if one.popen.poll() is None)

    time.sleep(SETTLING_SECONDS)
    before = spent()
    time.sleep(IDLE_SECONDS)
    return 100 * (spent() - before) / IDLE_SECONDS


def table_bytes(site: Site) -> list[int]:
    """For each request."""
    tickets = json.loads(site.python(TICKETS))
    table = next(address for address in tickets["addresses"]["player"] if address.startswith("/tables/"))
    sizes: dict[str, int] = {}

    def so_far(event: dict) -> None:
        sizes[event["requestId"]] = sizes.get(event["requestId"], 0) + event["encodedDataLength"]

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(playwright))
        phone = browser.new_context(viewport={"width": 360, "height": 740})
        cookies = (tickets["cookies"]["player"] | {"django_language": "ru"}).items()
        phone.add_cookies([{"name": name, "value": value, "url": site.local_url} for name, value in cookies])
        page = phone.new_page()
        network = phone.new_cdp_session(page)
        network.send("Network.enable")
        network.on("Network.dataReceived", so_far)
        network.on(
            "Network.loadingFinished", lambda e: sizes.update({e["requestId"]: e["encodedDataLength"]})
        )
        response = page.goto(site.local_url + table)
        assert response and response.ok and page.get_attribute("html", "lang") == "ru"
        page.wait_for_timeout(3000)
        browser.close()
    return list(sizes.values())


def main(modes: list[str] | None = None) -> int:
    with sync_playwright() as playwright:
        if not Path(chromium_path(playwright)).exists():
            sys.exit(NO_CHROMIUM)
    figures, sizes = [], list[int]()
    for mode in modes or available_modes():
        with old_club(mode) as site:
            serve(site)
            percent = idle_percent(site)
            sizes = sizes or table_bytes(site)
        target = f"under {MAX_PERCENT}%"
        figures.append(
            Figure(f"An idle site, {mode}", f"{percent:.1f}% of a core", target, percent < MAX_PERCENT)
        )
    weight = sum(sizes) / 1000
    measured = f"{weight:.0f} KB in {len(sizes)} requests"
    figures.append(Figure("The table page on first load", measured, f"under {MAX_KB} KB", weight < MAX_KB))
    return show("Footprint", figures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
