"""A full room, from a process of its own, over loopback: `python -m bench.load --help`."""

import argparse
import asyncio
import sys
import time
from collections import Counter

import psutil

from bench.big_club import skip_todays_chores
from bench.crowd import Crowd
from bench.figures import Figure, percentile, show
from bench.stage import MODES, available_modes, cpu_seconds, dealt_by, schedule_night, stage, start_soon
from league.site.server import allow_many_connections
from tests.harness.sites import Site

PLAYERS = {"embedded": 300, "server": 500}
WEB_PROCESSES = {"embedded": 1, "server": 2}
NIGHT = {
    "round_count": 1,
    "hands_per_round": 1000,
    "starting_chips": 100_000,
    "turn_seconds": 20,
    "reserve_seconds": 0,
    "gap_seconds": 2.5,
}
ARRIVALS_A_SECOND = 50
"""More than the site can sign in, so that its limit is measured."""
LONGEST_WAIT = 120


async def fill(site: Site, players: int) -> Crowd:
    """New phones sign in. Once all of them wait on the home page, Celery starts the round."""
    crowd, night = Crowd(site.port), site.call(schedule_night, players, 3600, **NIGHT)
    began = time.time()
    crowd.arrive(night["links"], players / ARRIVALS_A_SECOND)
    crowd.signing_in_seconds = await crowd.until(lambda: len(crowd.waiting) == players, LONGEST_WAIT) - began
    starts = await asyncio.to_thread(site.call, start_soon, night["id"])
    crowd.seating_seconds = await crowd.until(lambda: crowd.seated == players, LONGEST_WAIT) - starts
    await asyncio.sleep(10)
    return crowd


async def steady(site: Site, players: int, seconds: int, *, with_memory: bool = False) -> list[Figure]:
    crowd = await fill(site, players)
    pids = [process.pid for process in site.processes]
    since, cpu_before, megabytes = time.time(), sum(map(cpu_seconds, pids)), []
    psutil.cpu_percent()
    for _tenth in range(10):
        await asyncio.sleep(seconds / 10)
        megabytes.append(psutil.Process(site.web.pid).memory_info().rss / 1e6)
    until, cpu = time.time(), sum(map(cpu_seconds, pids)) - cpu_before
    machine = psutil.cpu_percent()
    await asyncio.sleep(2)
    crowd.leave()
    late = [late for deadline, late in crowd.timeouts if deadline >= since]
    moves = sum(since <= move[-1] <= until for move in crowd.moves)
    figures = [
        Figure("Players at their tables", str(crowd.seated), str(players), crowd.seated == players),
        Figure("New phones signed in", f"{players / crowd.signing_in_seconds:.0f} a second"),
        Figure("All taken to their tables at once", f"in {crowd.seating_seconds:.1f} s"),
        Figure("Moves", f"{moves:,}, {moves / seconds:.1f} a second"),
        Figure("CPU time of the site's processes", f"{cpu / seconds:.0%} of a core"),
        Figure("The whole machine, with the database and the load", f"{machine:.0f}% busy"),
        *play_figures(crowd, since, until),
        Figure(
            f"99% of {len(late)} timeouts, after the deadline",
            f"{percentile(late, 99):.2f} s",
            "1.5 s",
            percentile(late, 99) <= 1.5,
        ),
    ]
    if with_memory:
        half, end = megabytes[4], megabytes[-1]
        measured = f"{half:.0f} MB at half time, {end:.0f} MB at the end"
        figures.append(
            Figure("Memory", measured, "300 MB, level", max(megabytes) < 300 and end < half * 1.03)
        )
    return figures


async def rush(site: Site, players: int) -> list[Figure]:
    """A second tournament starts, and its players sign in within a minute, while 100 others play."""
    elsewhere, newcomers = await fill(site, 100), Crowd(site.port)
    night = await asyncio.to_thread(site.call, schedule_night, players, 10, **NIGHT | {"reserve_seconds": 60})
    dealing = asyncio.create_task(asyncio.to_thread(site.call, dealt_by, night["id"]))
    await asyncio.sleep(night["starts"] - time.time())
    newcomers.arrive(night["links"], 55)
    await asyncio.sleep(60)
    signed_in, seated, until = newcomers.signed_in, newcomers.seated, time.time()
    await asyncio.sleep(2)
    elsewhere.leave()
    newcomers.leave()
    elsewhere.errors += newcomers.errors
    own_delays = newcomers.delays(night["starts"], until)
    dealt = await dealing - night["starts"]
    return [
        Figure("Signed in within the minute", str(signed_in), str(players), signed_in == players),
        Figure("At their tables by then", str(seated)),
        Figure("Every table dealt", f"{dealt:.1f} s after the start time", "5 s", dealt <= 5),
        *play_figures(elsewhere, night["starts"], until),
        Figure("The same at the newcomers' own tables", f"{1000 * percentile(own_delays, 95):.0f} ms"),
    ]


def play_figures(crowd: Crowd, since: float, until: float) -> list[Figure]:
    delays = crowd.delays(since, until)
    half, most = (1000 * percentile(delays, percent) for percent in (50, 95))
    errors = "; ".join(f"{count} × {error}" for error, count in Counter(crowd.errors).most_common(3))
    return [
        Figure("Errors", errors or "none", "none", not errors),
        Figure(
            "95% of moves on the others' streams", f"{most:.0f} ms (median {half:.0f})", "250 ms", most <= 250
        ),
    ]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", nargs="?", choices=MODES)
    parser.add_argument("--players", type=int)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--web", type=int, help="web processes in server mode")
    parser.add_argument("--rush", action="store_true", help=rush.__doc__)
    options, missed = parser.parse_args(arguments), 0
    allow_many_connections()
    for mode in [options.mode] if options.mode else available_modes():
        players = options.players or (500 if options.rush else PLAYERS[mode])
        with stage(mode, options.web or WEB_PROCESSES[mode]) as site:
            site.call(skip_todays_chores)
            figures = asyncio.run(
                rush(site, players)
                if options.rush
                else steady(site, players, options.seconds, with_memory=mode == "embedded")
            )
            failed = sum("Traceback" in process.output for process in site.processes)
            figures.append(Figure("Logs with a traceback", str(failed), "0", not failed))
            verdict = site.command("verify")
            figures.append(
                Figure("`trikon verify`", verdict.stdout.strip()[:80], "passes", not verdict.returncode)
            )
        title = "start a round and sign in" if options.rush else f"play for {options.seconds} s"
        missed |= show(f"{mode.capitalize()} mode: {players} players {title}", figures)
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
