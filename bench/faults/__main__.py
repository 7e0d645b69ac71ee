"""A club plays on while its site's parts fail. Run it with `make faults`."""

import argparse
import asyncio
import logging
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

from bench.faults import disk
from bench.faults.plan import DISK, KINDS, plan_faults
from bench.faults.run import Run

EVERY_KIND = sum(map(len, KINDS.values()))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m bench.faults", description="Break the site while a club plays."
    )
    parser.add_argument(
        "--faults", type=int, default=100, help=f"100 by default; {EVERY_KIND} deal every kind"
    )
    parser.add_argument("--only", choices=KINDS, help="by default both run, side by side")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=1, help="share the faults among seeds, side by side")
    parser.add_argument(
        "--turn", type=int, default=6, help="seconds to move; a busy machine needs more than 6"
    )
    parser.add_argument("--list", action="store_true", help="print the faults, and deal none")
    options = parser.parse_args()
    if not 1 <= options.runs <= options.faults // 2:
        parser.error("ask for at least one run, and 2 faults for each")
    return options


def faults_by_mode(options: argparse.Namespace) -> dict[str, int]:
    if options.only:
        return {options.only: options.faults}
    embedded = round(options.faults * len(KINDS["embedded"]) / EVERY_KIND)
    return {"server": options.faults - embedded, "embedded": embedded}


def run_side_by_side(options: argparse.Namespace) -> None:
    """Each seed in a process of its own, with its own servers, ports, disk and clock."""
    runs = {}
    for number in range(options.runs):
        seed, faults = options.seed + number, len(range(number, options.faults, options.runs))
        command = [sys.executable, "-m", "bench.faults", f"--seed={seed}", f"--faults={faults}"]
        command.append(f"--turn={options.turn}")
        command += [*([f"--only={options.only}"] if options.only else []), *(["--list"] * options.list)]
        runs[seed] = subprocess.Popen(command, start_new_session=True)
    try:
        failed = [str(seed) for seed, run in runs.items() if run.wait()]
    finally:
        for run in runs.values():
            run.terminate()
        for run in runs.values():
            run.wait()
    if failed:
        sys.exit(f"A promise was broken under these seeds: {', '.join(failed)}.")
    if not options.list:
        print(f"Every promise held in all {options.runs} runs.")


async def perform(runs: list[Run]) -> list[str]:
    outcomes = await asyncio.gather(*(run.perform() for run in runs), return_exceptions=True)
    return [
        line
        for outcome in outcomes
        for line in (outcome if isinstance(outcome, list) else ["".join(traceback.format_exception(outcome))])
    ]


def run_one_seed(options: argparse.Namespace) -> None:
    if not (can_mount := disk.enter_own_mounts()):
        print(f"This user may not mount a small disk, so “{DISK}” is left out.")
    folder, began = Path(tempfile.mkdtemp(prefix="trikon-faults-")), time.monotonic()
    runs = [
        Run(*each, options.seed, folder, turn=options.turn, can_mount=can_mount)
        for each in faults_by_mode(options).items()
    ]
    if broken := asyncio.run(perform(runs)):
        sys.exit("\n".join([*broken, f"The logs, and a backup of the club, are in {folder}."]))
    folder.rmdir()
    dealt = sum(run.dealt.total() for run in runs)
    print(f"Every promise held through {dealt} faults, in {time.monotonic() - began:.0f} s.")


def main() -> None:
    options = read_options()
    # aiosmtpd warns of its own use of an old name at each login.
    logging.getLogger("mail.log").setLevel(logging.ERROR)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_details: signal.raise_signal(signal.SIGINT))
    if options.runs > 1:
        run_side_by_side(options)
    elif options.list:
        for mode, count in faults_by_mode(options).items():
            for number, fault in enumerate(plan_faults(mode, count, options.seed, options.turn), 1):
                print(f"seed {options.seed} {mode:8} fault {number} of {count}: {fault}")
    else:
        run_one_seed(options)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
