import argparse
import asyncio
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random

from bench.faults import installations
from bench.faults.judging import broken_promises
from bench.phone import Phone, Tally

PLAYERS = 8
TURN_SECONDS = 6
"""With no reserve. The longer outages outlast a whole turn."""
DOWN_SECONDS = (7, 0, 2, 0, 1)
MOVES_BETWEEN_FAULTS = 4
STALLED_SECONDS = 120
MODES = {"server": installations.server, "embedded": installations.embedded}
EMBEDDED_SHARE = 0.3


class Run:
    def __init__(self, mode: str, faults: int, seed: int, folder: Path) -> None:
        self.mode, self.faults, self.rng, self.folder = mode, faults, Random(seed), folder / mode
        self.tally, self.dealt = Tally(), Counter[str]()
        self.down = ""
        self.tournament = (list(MODES).index(mode), 8 if faults > 10 else 2, TURN_SECONDS)

    async def perform(self) -> list[str]:
        self.folder.mkdir()
        with ExitStack() as cleanup:
            self.installation = await asyncio.to_thread(MODES[self.mode], self.folder, cleanup)
            links = await asyncio.to_thread(self.installation.ask, "found", PLAYERS)
            url = self.installation.site.local_url
            self.phones = [Phone(url, link, self.tally, seed=self.rng.getrandbits(32)) for link in links]
            await asyncio.gather(*(phone.sign_in() for phone in self.phones))
            broken = []
            async with asyncio.TaskGroup() as group:
                playing = [group.create_task(phone.play()) for phone in self.phones]
                playing.append(group.create_task(self.supervise()))
                try:
                    await self.deal_faults()
                    await self.play_out()
                except TimeoutError:
                    broken.append(f"Play stood still for {STALLED_SECONDS} seconds.")
                for task in playing:
                    task.cancel()
            found = await asyncio.to_thread(self.installation.ask, "findings")
        self.report(found)
        return [f"{self.mode}: {line}" for line in broken + broken_promises(self.tally, found)]

    async def deal_faults(self) -> None:
        names = list(self.installation.parts)
        for number in range(self.faults):
            await self.see_play_go_on()
            # Each part in turn, and each length of outage for each part.
            name = names[number % len(names)]
            down = DOWN_SECONDS[(number // len(names) + number % len(names)) % len(DOWN_SECONDS)]
            await self.aim_at_a_move()
            self.say(f"fault {number + 1} of {self.faults}: {name}, left down for {down} s")
            self.down = name
            await asyncio.to_thread(self.installation.parts[name].kill)
            await asyncio.sleep(down)
            await asyncio.to_thread(self.installation.parts[name].start)
            self.down = ""
            self.dealt[name] += 1

    async def see_play_go_on(self) -> None:
        async with asyncio.timeout(STALLED_SECONDS):
            await self.healthy()
            enough = len(self.tally.taps) + MOVES_BETWEEN_FAULTS
            while len(self.tally.taps) < enough:
                if not await self.within(2, lambda: self.seated() or len(self.tally.taps) >= enough):
                    await asyncio.to_thread(self.installation.ask, "keep_playing", *self.tournament)
                await asyncio.sleep(0.05)

    async def aim_at_a_move(self) -> None:
        """The hard moment is between a move's commit and its answer."""
        await self.within(1, lambda: any(phone.tapping for phone in self.phones))
        await asyncio.sleep(self.rng.uniform(0, 0.02))

    async def play_out(self) -> None:
        await self.healthy()
        async with asyncio.timeout(STALLED_SECONDS) as patience:
            while self.seated() or await asyncio.to_thread(self.installation.ask, "is_playing"):
                taps = len(self.tally.taps)
                await asyncio.sleep(1)
                if len(self.tally.taps) > taps:
                    patience.reschedule(asyncio.get_running_loop().time() + STALLED_SECONDS)

    async def healthy(self) -> None:
        await asyncio.to_thread(self.installation.site.wait_until_healthy)

    async def supervise(self) -> None:
        """As systemd does: Celery's worker can exit if Redis dies while it acknowledges a task."""
        while True:
            await asyncio.sleep(1)
            for name, part in self.installation.parts.items():
                if name != self.down and part.has_exited():
                    self.say(f"the {name} exited by itself, and is started again")
                    part.start()

    def seated(self) -> bool:
        return any(phone.at_table or phone.tapping for phone in self.phones)

    async def within(self, seconds: float, condition: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + seconds
        while not (met := condition()) and time.monotonic() < deadline:
            await asyncio.sleep(0.005)
        return met

    def report(self, found: dict) -> None:
        answered = [tap for tap in self.tally.taps if not tap.refusal]
        self.say(", ".join(f"{name} × {count}" for name, count in self.dealt.items()))
        self.say(
            f"tournaments {len(found['statuses'])}, hands {found['hands']}, answered moves {len(answered)} "
            f"({sum(tap.tries > 1 for tap in answered)} after a retry), stored moves {len(found['moves'])}, "
            f"timeouts {len(found['timed_out'])}, failed requests {dict(self.tally.failures)}"
        )

    def say(self, line: str) -> None:
        print(f"{time.strftime('%H:%M:%S', time.gmtime())} {self.mode:8} {line}", flush=True)


async def perform(runs: list[Run]) -> list[str]:
    outcomes = await asyncio.gather(*(run.perform() for run in runs), return_exceptions=True)
    return [
        line
        for run, outcome in zip(runs, outcomes, strict=True)
        for line in (outcome if isinstance(outcome, list) else [f"{run.mode}: {outcome!r}"])
    ]


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.faults", description="Kill the site while bots play.")
    parser.add_argument("--faults", type=int, default=100, help="100 by default; 7 reaches every part")
    parser.add_argument("--only", choices=MODES, help="by default both run, side by side")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.faults < 2:
        parser.error("ask for at least 2 faults")
    signal.signal(signal.SIGTERM, lambda *_details: signal.raise_signal(signal.SIGINT))
    share = round(options.faults * EMBEDDED_SHARE)
    plan = {"server": options.faults - share, "embedded": share}
    if options.only:
        plan = {options.only: options.faults}
    folder, began = Path(tempfile.mkdtemp(prefix="trikon-faults-")), time.monotonic()
    if broken := asyncio.run(perform([Run(*each, options.seed, folder) for each in plan.items()])):
        sys.exit("\n".join([*broken, f"The logs are in {folder}."]))
    shutil.rmtree(folder)
    print(f"Every promise held through {options.faults} faults, in {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
