"""This checkout beside an earlier commit, in one run: `python -m bench.beside --help`.

The commit is unpacked into `.beside/`, with the libraries that it pins, and its own phones play at its site.

Waiting phones: they sign in and wait on the home page of one process. The figure is the time from the round's
start until the last has its table's first frame. Those who are there already play meanwhile.

The limit: the room of `bench.load` grows by whole tables, on one site, until 95% of moves take over 250 ms in
two windows running, or there is an error. No turn runs out. Every room starts at the same size, since
the tables of one that starts large deal in step, and it fails early.
"""

import argparse
import io
import json
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bench.figures import Figure, show
from bench.stage import MODES, available_modes
from tests.harness.processes import ROOT

RELEASE = "7b85c56"
TIMES_THE_PLAYERS, SHARE_OF_THE_WAIT = 1.5, 0.25


class Checkout(NamedTuple):
    name: str
    folder: Path
    python: str

    def run(self, *arguments: object) -> Iterator[dict]:
        source = Path(__file__).with_name("beside_room.py").read_text(encoding="utf-8")
        command = [self.python, "-c", source, *map(str, arguments)]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True) as room:
            yield from map(json.loads, room.stdout or ())
        if room.returncode:
            sys.exit(f"The room failed at {self.name}.")


def unpack(commit: str) -> Checkout:
    named = subprocess.run(
        ["git", "rev-parse", "--short=12", f"{commit}^{{commit}}"], cwd=ROOT, capture_output=True, text=True
    )
    if named.returncode:
        sys.exit(f"This clone has no commit {commit}.")
    folder = ROOT / ".beside" / named.stdout.strip()
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder)
    subprocess.check_call(
        ["make", "--silent", f"PYTHON={sys.executable}", ".venv/.tools-installed"], cwd=folder
    )
    return Checkout(commit, folder, str(folder / ".venv/bin/python"))


def wait_for_tables(checkout: Checkout, phones: int) -> float:
    [result] = checkout.run("waiting", "embedded", phones)
    if result["errors"]:
        sys.exit(f"The waiting phones failed at {checkout.name}: {result['errors'][0]}")
    spent = f"{result['seconds']:.1f} s, and {result['cpu_seconds']:.1f} s of CPU time"
    print(f"{checkout.name}: {phones} phones in {spent}", flush=True)
    return result["seconds"]


def most_held(checkout: Checkout, mode: str, options: argparse.Namespace) -> int:
    """0 if the first room was too large."""
    most = 0
    for step in checkout.run("growing", mode, options.first, options.step, options.most, options.seconds):
        print(
            f"{checkout.name}, {mode}, {step['players']} players: {1000 * step['delay']:.0f} ms, "
            f"{step['moves_a_second']:.0f} moves a second, {step['cpu']:.0%} of a core, "
            f"the machine {step['machine']:.0%} busy",
            *step["errors"][:1],
            flush=True,
        )
        most = step["players"] if step["held"] else most
    return most


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("commit", nargs="?", default=RELEASE)
    parser.add_argument("--mode", choices=MODES)
    parser.add_argument("--phones", type=int, default=500, help="that wait; 0 leaves them out")
    parser.add_argument("--first", type=int, default=400, help="players in the first room")
    parser.add_argument("--step", type=int, default=100, help="more players each time, in fours")
    parser.add_argument("--most", type=int, default=2000, help="entrants, and so the largest room")
    parser.add_argument("--seconds", type=int, default=15, help="in a window")
    options, figures = parser.parse_args(arguments), []
    earlier, today = unpack(options.commit), Checkout("This checkout", ROOT, sys.executable)
    if options.phones:
        was, now = (wait_for_tables(checkout, options.phones) for checkout in (earlier, today))
        what, measured = (
            f"{options.phones} waiting phones reach their tables",
            f"{now:.1f} s, against {was:.1f} s",
        )
        figures.append(Figure(what, measured, "a quarter", now <= was * SHARE_OF_THE_WAIT))
    for mode in [options.mode] if options.mode else available_modes():
        held = most_held(earlier, mode, options)
        if not held:
            sys.exit(f"{earlier.name} does not hold {options.first} players. Give a smaller --first.")
        holds = most_held(today, mode, options)
        target, met = "more", holds > held
        if mode == "embedded":
            target, met = f"{TIMES_THE_PLAYERS} times", holds >= held * TIMES_THE_PLAYERS
        measured = f"{holds or f'under {options.first}'}, against {held}"
        figures.append(Figure(f"Players within 250 ms, {mode}", measured, target, met))
    return show(f"Beside {earlier.name}", figures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
