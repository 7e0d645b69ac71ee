"""A room of phones playing one tournament at a steady pace, and what they saw."""

import asyncio
import json
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from random import Random

from bench.deal_values import FIRST_LOCK_SECONDS
from bench.sockets import GO, Frame, LightPhone

SECONDS_A_MOVE = 3.0
REACTION_SECONDS = (0.3, 1.3)
TIMED_OUT = 0.01
"""The share of turns that a player lets run out."""
Frames = AsyncGenerator[Frame, None]


class Crowd:
    def __init__(self, port: int) -> None:
        self.port, self.rng = port, Random(1)
        self.seen: defaultdict[str, dict[LightPhone, list[tuple[int, float]]]] = defaultdict(dict)
        self.next_move: dict[str, float] = {}
        self.moves: list[tuple[str, LightPhone, int, float]] = []
        self.timeouts: list[tuple[float, float]] = []
        self.errors: list[str] = []
        self.signed_in = 0
        self.waiting: set[LightPhone] = set()
        """Those who have had the home page, its files and a frame."""
        self.signing_in_seconds = self.seating_seconds = 0.0
        self.tasks: set[asyncio.Task] = set()

    def arrive(self, links: list[str], within: float) -> None:
        for number, link in enumerate(links):
            self._spawn(self._play(link, within * number / len(links)))

    def leave(self) -> None:
        for task in self.tasks:
            task.cancel()

    async def until(self, condition: Callable[[], bool], most_seconds: float) -> float:
        """The time at which the condition held, a phone met an error, or the wait ran out."""
        give_up = time.time() + most_seconds
        while not (condition() or self.errors) and time.time() < give_up:
            await asyncio.sleep(0.1)
        return time.time()

    @property
    def seated(self) -> int:
        """How many have been shown their table."""
        return sum(bool(frames) for phones in self.seen.values() for frames in phones.values())

    def delays(self, since: float, until: float) -> list[float]:
        """From each tap to its frame on each other player's stream. One that never came counts as endless."""
        delays = []
        for table, mover, version, sent in self.moves:
            for phone, frames in self.seen[table].items():
                if phone is not mover and since <= sent <= until and frames and frames[0][1] < sent:
                    at = bisect_left(frames, (version, 0))
                    delays.append(frames[at][1] - sent if at < len(frames) else float("inf"))
        return delays

    def _spawn(self, work) -> None:
        async def noting_errors() -> None:
            try:
                await work
            except Exception as error:
                self.errors.append(repr(error))

        task = asyncio.create_task(noting_errors())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def _play(self, link: str, delay: float) -> None:
        await asyncio.sleep(delay)
        phone = LightPhone(self.port)
        table = await phone.sign_in(link)
        self.signed_in += 1
        stream = phone.watch(table)
        if table == "/":
            table, stream = await self._wait_for_table(phone, stream)
        frames = self.seen[table][phone] = []
        turn, letting_run_out, timed_out_last, first_lock_is_timed = "", None, False, False
        async for frame in stream:
            if frame.feed != "table":
                continue
            frames.append((frame.version, frame.at))
            if phone.values.is_owing:
                shown = frame.data["table"]
                if shown["felt"]["to_act"] is None:
                    self._spawn(self._give_value(phone, table, 0))
                elif not shown["shuffle"]["next"] and not first_lock_is_timed:
                    first_lock_is_timed = True
                    self._spawn(self._give_value(phone, table, self.rng.uniform(*FIRST_LOCK_SECONDS)))
            if turn == (turn := frame.data["table"]["turn"]):
                continue
            if letting_run_out:
                self.timeouts.append((letting_run_out, frame.at - letting_run_out))
                letting_run_out = None
            if frame.you.get("away") or frame.you.get("device") in ("elsewhere", "taken"):
                await phone.request(f"{table}back/", {})
            elif frame.moves:
                timed_out_last = not timed_out_last and self.rng.random() < TIMED_OUT
                if timed_out_last:
                    letting_run_out = frame.data["table"]["clock"]["deadline"] / 1000
                else:
                    self._spawn(self._move(phone, table, frame))
        raise ConnectionError("The stream ended.")

    async def _wait_for_table(self, phone: LightPhone, home: Frames) -> tuple[str, Frames]:
        """The table's address and stream. The home page's turns to it, or else the table's page is loaded."""
        async for frame in home:
            self.waiting.add(phone)
            if frame.feed == "next":
                return frame.data["url"], home
            if found := GO.search(frame.html):
                await home.aclose()
                return found[1], phone.watch(found[1])
        raise ConnectionError("The stream ended.")

    async def _give_value(self, phone: LightPhone, table: str, delay: float) -> None:
        await asyncio.sleep(delay)
        if phone.values.is_owing:
            reply = await phone.request(f"{table}value/", phone.values.take())
            if reply.status != 200:
                self.errors.append(f"{reply.status} {reply.text[:60]}")

    async def _move(self, phone: LightPhone, table: str, frame: Frame) -> None:
        now = time.time()
        due = max(self.next_move.get(table, now + self.rng.uniform(0, SECONDS_A_MOVE)), now - SECONDS_A_MOVE)
        self.next_move[table] = due + SECONDS_A_MOVE
        # Nobody taps the instant that a hand is dealt. If they did, all tables would fall into step.
        await asyncio.sleep(max(due - now, self.rng.uniform(*REACTION_SECONDS)))
        sent = time.time()
        reply = await phone.move(table, frame, self.rng)
        if reply.status == 200:
            self.moves.append((table, phone, json.loads(reply.text)["version"], sent))
        else:
            self.errors.append(f"{reply.status} {reply.text[:60]}")
