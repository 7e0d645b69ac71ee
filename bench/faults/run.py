"""One site, the club's life on it, and the faults of one seed."""

import asyncio
import shutil
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from bench.faults import judging
from bench.faults.club_life import ClubLife, Member, Programme
from bench.faults.desk import Books, Desk, WasRefused
from bench.faults.installations import MODES, Surroundings
from bench.faults.plan import CUT_SENDING_SHORT, TUNNEL, Fault, plan_faults
from bench.phone import TLS, Phone, Tally

AT_NIGHTS, AT_OPEN_TABLES, WITH_REAL_CARDS = 5, 3, 5
AT_HOME = (0, AT_NIGHTS)
"""The phones that play through the tunnel, where there is one."""
MOVES_BETWEEN_FAULTS = 4
MESSENGERS = 3
STALLED_SECONDS, SENDING_SECONDS_A_FAULT = 120, 3
FAULTS_TO_PLAY_EVERYTHING = 50
LONGEST_RETRY_SECONDS, SKIPS = 15 * 60, 3
"""Of publishing and messages. At the end the clock is put on by this much, a few times at most."""


class Run:
    def __init__(
        self, mode: str, faults: int, seed: int, folder: Path, *, turn: int, can_mount: bool
    ) -> None:
        self.mode, self.seed, self.turn, self.can_mount = mode, seed, turn, can_mount
        self.plan, self.folder = plan_faults(mode, faults, seed, turn), folder / mode
        self.tally, self.books, self.dealt = Tally(), Books(), Counter[str]()
        self.is_failing = self.is_sending_late = False
        self.broken: list[str] = []

    async def perform(self) -> list[str]:
        self.folder.mkdir()
        with ExitStack() as cleanup:
            self.around = await asyncio.to_thread(
                Surroundings, self.folder, cleanup, can_mount=self.can_mount
            )
            self.installation = await asyncio.to_thread(MODES[self.mode], self.around)
            await self.gather_the_club()
            try:
                await self.play()
            except* TimeoutError:
                self.broken.append(f"Play stood still for {STALLED_SECONDS} seconds or more.")
            except* WasRefused as refusals:
                self.broken += map(str, refusals.exceptions)
            await self.desk.http.aclose()
            self.judge(await self.ask("findings") | await self.ask("club_findings"))
            if self.broken:
                await asyncio.to_thread(self.installation.site.command, "backup", self.folder / "club.trikon")
        if not self.broken:
            shutil.rmtree(self.folder)
        return [f"{self.mode}, seed {self.seed}: {line}" for line in self.broken]

    async def gather_the_club(self) -> None:
        around, url = self.around, self.installation.site.local_url
        host = around.host.settings, around.host.sshd.host_key
        around.host.sshd.authorize(await self.ask("publish_to", *host))
        size = AT_NIGHTS + AT_OPEN_TABLES + WITH_REAL_CARDS
        club = await self.ask("gather", size, around.mailbox.port, around.group.address)
        self.members = [Member(*member) for member in club["members"]]
        self.books.balances.update({member.id: club["opening_chips"] for member in self.members})
        self.desk = Desk(url, club["token"], self.books, self.tally.failures)
        programmes = [Programme(*one) for one in club["programmes"]]
        # The two modes begin half of the list apart, so that a short run plays most of it.
        first = self.seed + list(MODES).index(self.mode) * len(programmes) // 2
        self.life = ClubLife(self.desk, programmes, f"{self.mode} {self.seed}", first, self.turn)
        self.phones = []
        for number, member in enumerate(self.members[:-WITH_REAL_CARDS]):
            at, tls = (
                (around.proxy.url, around.proxy.tls) if around.proxy and number in AT_HOME else (url, TLS)
            )
            seed = self.seed * size + number
            self.phones.append(Phone(at, member.link, self.tally, think=(0.1, 0.3), seed=seed, tls=tls))
        async with asyncio.timeout(STALLED_SECONDS):
            while around.proxy and not await self.ask("is_tunnel_working"):
                await asyncio.sleep(0.3)
        await asyncio.gather(*(phone.sign_in() for phone in self.phones))

    async def play(self) -> None:
        life, members = self.life, self.members
        async with asyncio.TaskGroup() as group:
            endless = [group.create_task(phone.play()) for phone in self.phones]
            endless.append(group.create_task(self.supervise()))
            await self.within(STALLED_SECONDS, lambda: all(phone.is_connected for phone in self.phones))
            doings = (
                life.nights_on_phones(members[:AT_NIGHTS]),
                life.open_tables(members[AT_NIGHTS:-WITH_REAL_CARDS], self.phones[AT_NIGHTS:]),
                life.nights_with_real_cards(members[-WITH_REAL_CARDS:]),
            )
            ending = [group.create_task(doing) for doing in doings]
            was_long = True
            for number, fault in enumerate(self.plan, 1):
                if fault.kind in self.installation.parts:
                    await self.see_play_go_on(everywhere=was_long or fault.kind in TUNNEL)
                    self.say(f"fault {number} of {len(self.plan)}: {fault}")
                    await self.deal(fault)
                    was_long, life.progress = fault.seconds > self.turn, (number - 1) / len(self.plan)
            life.closing.set()
            async with asyncio.timeout(STALLED_SECONDS):
                await asyncio.wait(ending)
                while any(phone.tapping for phone in self.phones):
                    await asyncio.sleep(0.05)
            try:
                await self.see_everything_sent()
            except TimeoutError:
                self.is_sending_late = True
            for task in endless:
                task.cancel()

    async def deal(self, fault: Fault) -> None:
        part = self.installation.parts[fault.kind]
        await self.within(1, lambda: any(phone.tapping for phone in self.phones))
        await asyncio.sleep(fault.delay)
        self.is_failing = True
        await asyncio.to_thread(part.fail, fault)
        try:
            await asyncio.sleep(fault.seconds)
        finally:
            await asyncio.to_thread(part.mend)
        self.is_failing = False
        self.dealt[fault.kind] += 1

    async def see_play_go_on(self, *, everywhere: bool) -> None:
        """The clocks run again, and moves are answered. With `everywhere`, every phone is back too."""
        enough = len(self.tally.taps) + MOVES_BETWEEN_FAULTS
        async with asyncio.timeout(STALLED_SECONDS):
            await asyncio.to_thread(self.installation.site.wait_until_healthy)
            while len(self.tally.taps) < enough:
                await asyncio.sleep(0.05)
            while everywhere and not all(phone.is_connected for phone in self.phones):
                await asyncio.sleep(0.05)

    async def see_everything_sent(self) -> None:
        self.say("play is over; waiting for the messages and the published copy")
        around = self.around
        for service in (around.telegram, around.mailbox, around.group):
            service.faults.clear()
        # The copy is made at low priority, so the longer the play, the more of it is still to be made.
        began = time.monotonic()
        async with asyncio.timeout(2 * STALLED_SECONDS + SENDING_SECONDS_A_FAULT * len(self.plan)):
            while not await self.ask("is_all_noticed"):
                await asyncio.sleep(1)
            skips = SKIPS
            while not await self.ask("is_all_sent"):
                if skips and await self.ask("is_waiting_to_send"):
                    skips -= 1
                    await asyncio.to_thread(around.set_clock, around.clock_error + LONGEST_RETRY_SECONDS)
                # Each question takes CPU time from the copy.
                await asyncio.sleep(1 + (time.monotonic() - began) / 20)

    async def supervise(self) -> None:
        """As systemd does: Celery's worker can exit if Redis dies while it acknowledges a task."""
        while True:
            await asyncio.sleep(0.2)
            for name, part in self.installation.parts.items():
                if not self.is_failing and part.has_exited():
                    self.say(f"the {name} exited by itself, and is started again")
                    part.mend()

    async def ask(self, function: str, *arguments: object) -> Any:
        return await asyncio.to_thread(self.installation.ask, function, *arguments)

    async def within(self, seconds: float, condition: Callable[[], bool]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await asyncio.sleep(0.005)

    def received(self) -> judging.Received:
        around = self.around
        private = {one.id: [sent["text"] for sent in around.telegram.chat(one.id)] for one in self.members}
        for letter, text in zip(around.mailbox.letters, around.mailbox.texts, strict=True):
            private[int(letter["To"].partition("@")[0])].append(f"{letter['Subject']}\n{text}")
        return judging.Received(private, around.group.texts, around.host.files())

    def judge(self, found: dict[str, Any]) -> None:
        books, tally, received = self.books, self.tally, self.received()
        if self.broken:
            # Acts were cut short, so the books and the answers cannot agree with the database.
            self.broken += books.mismatches + [f"verify: {problem}" for problem in found["problems"]]
            return
        self.broken += judging.broken_promises(tally, found) + judging.broken_books(books, found)
        repeats = MESSENGERS * sum(self.dealt[kind] for kind in CUT_SENDING_SHORT)
        if self.is_sending_late:
            self.broken.append("The messages or the published copy were not all sent in time.")
        else:
            self.broken += judging.broken_deliveries(books, received, found, repeats)
        if len(self.plan) >= FAULTS_TO_PLAY_EVERYTHING:
            self.broken += [
                f"No {one} was played." for one in sorted(self.life.everything() - set(books.played))
            ]
        answered = [tap for tap in tally.taps if not tap.refusal]
        for counted in (self.dealt, books.played):
            self.say(", ".join(f"{name} × {count}" for name, count in sorted(counted.items())))
        self.say(
            f"hands {found['hands']}, answered moves {len(answered)} "
            f"({sum(tap.tries > 1 for tap in answered)} after a retry), stored moves {len(found['moves'])}, "
            f"timeouts {len(found['timed_out'])}, other acts {books.acts} ({books.retried} after a retry), "
            f"messages {found['sent']}, published files {len(found['published'])}, "
            f"failed requests {dict(tally.failures)}"
        )

    def say(self, line: str) -> None:
        print(f"{time.strftime('%H:%M:%S', time.gmtime())} seed {self.seed} {self.mode:8} {line}", flush=True)
