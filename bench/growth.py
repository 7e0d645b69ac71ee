"""Ten times the data: `python -m bench.growth`.

Each job runs in a fresh process on SQLite, on small data and on ten times as much. The time is the CPU
time of the job alone, without Python's start, which would flatter the ratio. The two sizes take turns,
and the least time of each counts, since a shared machine's speed drifts by more than the target's margin.
Memory is the process's highest peak, and counts as level if it grows by under a tenth.

`verify`, `backup` and the season's table work on clubs from `bench.big_club`, and `replay` on those clubs'
own hands. The roster is a CSV file of new members with opening chips.
"""

import json
import resource
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from bench.big_club import old_club
from bench.figures import Figure, show

NIGHTS, MEMBERS, ROSTER = 10, 200, 500
TURNS, MAX_TIMES, MAX_MEMORY = 5, 12, 1.1
STREAMING = ("replay", "verify", "backup")
Costs = dict[str, tuple[str, float, float]]
"""For each job: how much data, its seconds and its megabytes."""


def write_records(path: str) -> int:
    """Runs inside the site."""
    from tournaments.tables.models import Hand

    hands = Hand.objects.exclude(ended_at=None)
    with Path(path).open("w", encoding="utf-8") as file:
        for record, stacks in hands.values_list("record", "stacks").iterator():
            print(json.dumps(record | {"expect": {"stacks": stacks}}), file=file)
    return hands.count()


def run_command(output: str, name: str, *arguments: str) -> tuple[float, float]:
    """Runs inside the site, and gives CPU seconds and peak megabytes."""
    from importlib import import_module

    from django.conf import settings
    from django.core.management import call_command, get_commands, load_command_class

    from league.database import open_database

    import_module(settings.ROOT_URLCONF)
    open_database(create=False)
    command = load_command_class(get_commands()[name], name)
    with Path(output).open("w", encoding="utf-8") as file, redirect_stdout(file):
        began = time.process_time()
        call_command(command, *arguments, stdout=file)
        return time.process_time() - began, _peak_megabytes()


def run_standings() -> tuple[float, float]:
    """Runs inside the site. The least of five runs, since one is short."""
    from timeit import repeat

    from django.db import transaction

    from league.seasons.models import Season
    from league.seasons.update_table import update_season_table

    season = Season.objects.get()
    runs = repeat(
        transaction.atomic(lambda: update_season_table(season)), timer=time.process_time, number=1, repeat=5
    )
    return min(runs), _peak_megabytes()


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(times: int) -> Costs:
    # Under `python -m` this module is __main__, which the site could not import.
    from bench import growth

    with old_club("embedded", MEMBERS * times, NIGHTS * times) as site:
        output, records, roster, backup = (
            str(site.folder / name) for name in ("output", "hands.jsonl", "roster.csv", "club.trikon")
        )
        hands, nights = f"{site.call(growth.write_records, records):,} hands", f"{NIGHTS * times} nights"
        rows = (f"Sample member {n},Nick {n},member{n}@example.org,500\n" for n in range(ROSTER * times))
        Path(roster).write_text("name,nickname,email,chips\n" + "".join(rows), encoding="utf-8")
        return {
            "replay": (hands, *site.call(growth.run_command, output, "replay", records)),
            "verify": (hands, *site.call(growth.run_command, output, "verify")),
            "backup": (nights, *site.call(growth.run_command, output, "backup", backup)),
            "season standings": (nights, *site.call(growth.run_standings)),
            "import": (
                f"{ROSTER * times:,} rows",
                *site.call(growth.run_command, output, "import_players", roster),
            ),
        }


def combine(turns: Sequence[Costs]) -> Costs:
    return {
        job: (size, min(turn[job][1] for turn in turns), max(turn[job][2] for turn in turns))
        for job, (size, _seconds, _megabytes) in turns[0].items()
    }


def main() -> int:
    turns, figures = [(measure(1), measure(10)) for _turn in range(TURNS)], []
    small, large = map(combine, zip(*turns, strict=True))
    for job, (size, seconds, memory) in small.items():
        big_size, big_seconds, big_memory = large[job]
        ratio = big_seconds / seconds
        measured = f"{seconds:.2f} s to {big_seconds:.2f} s, {ratio:.1f} times"
        figures.append(
            Figure(f"{job}, {size} to {big_size}", measured, f"{MAX_TIMES} times", ratio <= MAX_TIMES)
        )
        if job in STREAMING:
            level = big_memory <= MAX_MEMORY * memory
            figures.append(
                Figure(f"{job}, memory", f"{memory:.0f} MB to {big_memory:.0f} MB", "level", level)
            )
    return show("Ten times the data", figures)


if __name__ == "__main__":
    sys.exit(main())
