"""How long pages take in an old club: `python -m bench.pages [MODE]`.

A real `serve` holds 2,000 players, 500 finished tournaments and over a million transfers, with one
tournament in play. One client on loopback opens each address in `bench.tour` once to warm it, and then
goes round them all five times, as a visitor, as a player who has never missed a night, and as staff.
The time runs from the request to the last byte. Files to download, and sheets for the printer that hold
every member, are not pages. That query counts do not grow is a test: tests/everywhere/test_query_counts.py.
"""

import json
import sys
import time
from collections import defaultdict
from statistics import median

import httpx

from bench.big_club import old_club, serve
from bench.figures import Figure, percentile, show
from bench.stage import available_modes
from tests.harness.sites import Site

LAPS, MAX_MS, SLOWEST_SHOWN = 5, 150, 5
TICKETS = "import json; from bench.tour import tickets; print(json.dumps(tickets()))"


def measure(site: Site, mode: str) -> list[Figure]:
    tickets = json.loads(site.python(TICKETS))
    times: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for who, addresses in tickets["addresses"].items():
        cookies = tickets["cookies"][who]
        with httpx.Client(base_url=site.local_url, cookies=cookies, timeout=60, trust_env=False) as browser:
            for lap in range(LAPS + 1):
                for address in addresses:
                    began = time.perf_counter()
                    browser.get(address).raise_for_status()
                    if lap:
                        times[who, address].append(1000 * (time.perf_counter() - began))
    figures = [
        Figure(f"The club, {mode}", "{:,} players, {:,} tournaments, {:,} transfers".format(*tickets["size"]))
    ]
    for who, addresses in tickets["addresses"].items():
        own = [ms for address in addresses for ms in times[who, address]]
        measured = f"median {median(own):.0f} ms, 95% within {percentile(own, 95):.0f} ms"
        met = percentile(own, 95) <= MAX_MS
        figures.append(
            Figure(f"{len(addresses)} pages as {who}, {mode}", measured, f"95% within {MAX_MS} ms", met)
        )
    slowest = sorted(times, key=lambda page: -median(times[page]))[:SLOWEST_SHOWN]
    return figures + [
        Figure(f"Slow: `{page[1]}`, {mode}", f"median {median(times[page]):.0f} ms") for page in slowest
    ]


def main(modes: list[str] | None = None) -> int:
    figures = []
    for mode in modes or available_modes():
        with old_club(mode) as site:
            serve(site)
            figures += measure(site, mode)
    return show("Pages in an old club", figures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
