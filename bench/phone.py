"""A bot that plays as a phone does: by the sign-in link, the table's page, its stream and its buttons.

It knows nothing but what the pages show, and retries as their scripts do.
"""

import asyncio
import json
import re
import ssl
import time
from collections import Counter
from dataclasses import dataclass, field
from html import unescape
from random import Random
from typing import NamedTuple
from uuid import uuid4

import httpx

TAP_RETRY_SECONDS = (0.3, 0.7, 1.5, 3)
STREAM_RETRY_SECONDS = (0.3, 1, 2, 3)
TAP_PATIENCE, STREAM_PATIENCE = 6, 12
# Loading the trusted certificates takes longer than a move, so every phone shares them.
TLS = ssl.create_default_context()


class Tap(NamedTuple):
    key: str
    move: str
    amount: int | None
    version: int | None
    """The table's version that the answer gave; None for a refusal."""
    refusal: str
    seconds: float
    """From the first try to the answer."""
    tries: int


@dataclass
class Tally:
    """What a group of phones has seen."""

    taps: list[Tap] = field(default_factory=list)
    frames: int = 0
    failures: Counter[str] = field(default_factory=Counter)


def attribute(name: str, html: str) -> list[str]:
    return [unescape(value) for value in re.findall(rf' {name}="([^"]*)"', html)]


class Phone:
    def __init__(
        self,
        site_url: str,
        sign_in_path: str,
        tally: Tally,
        *,
        think: tuple[float, float] = (0.05, 0.3),
        seed: int = 0,
        tls: ssl.SSLContext = TLS,
    ) -> None:
        self.sign_in_path, self.tally, self.think, self.rng = sign_in_path, tally, think, Random(seed)
        headers = {"Origin": site_url}
        self.http = httpx.AsyncClient(
            base_url=site_url, headers=headers, timeout=STREAM_PATIENCE, trust_env=False, verify=tls
        )
        self.page, self.move_url, self.at_table = "/", "", False
        self.version, self.turn, self.answered_turn = -1, -1, -1
        self.you: dict = {}
        self.table_changed = asyncio.Event()
        self.tapping = self.is_connected = False
        self.left_page = asyncio.Event()

    def open(self, page: str) -> None:
        """As if the player had followed a link."""
        self.page = page
        self.left_page.set()

    async def sign_in(self) -> None:
        (await self.http.get(self.sign_in_path)).raise_for_status()
        answer = await self.http.post(self.sign_in_path, headers=self._csrf())
        if answer.status_code != 302:
            raise RuntimeError(f"Signing in gave status {answer.status_code}.")

    async def play(self) -> None:
        """Until cancelled: follow the player to each table, and move whenever it is their turn."""
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watch())
                group.create_task(self._move())
        finally:
            await self.http.aclose()

    async def _watch(self) -> None:
        while True:
            self.left_page.clear()
            async with asyncio.TaskGroup() as group:
                following = group.create_task(self._follow())
                await self.left_page.wait()
                following.cancel()

    async def _follow(self) -> None:
        failures, tokens = 0, []
        while True:
            page = self.page
            try:
                tokens = tokens or await self._load()
                async with self.http.stream("GET", "/live/stream", params={"t": tokens}) as stream:
                    stream.raise_for_status()
                    async for line in stream.aiter_lines():
                        failures, self.is_connected = 0, True
                        if line.startswith("data: ") and "key" in (frame := json.loads(line[6:])):
                            self.tally.frames += 1
                            if "html" in frame:
                                self.page = next(iter(attribute("data-go", frame["html"])), self.page)
                            elif frame["key"].startswith("table:"):
                                self._show(frame["version"], frame["data"])
                        if self.page != page:
                            break
                tokens = []
            except httpx.HTTPError as error:
                self._note(error)
            if self.page == page:
                self.is_connected = False
                wait = STREAM_RETRY_SECONDS[min(failures, len(STREAM_RETRY_SECONDS) - 1)]
                failures += 1
                await asyncio.sleep(wait * (0.5 + self.rng.random()))
            else:
                tokens = []

    async def _load(self) -> list[str]:
        self.version, self.you, self.answered_turn = -1, {}, -1
        html = (await self.http.get(self.page)).raise_for_status().text
        self.move_url = next(iter(attribute("data-move-url", html)), "")
        return attribute("data-live", html)

    def _show(self, version: int, data: dict) -> None:
        if version >= self.version:
            self.version, self.you = version, data["you"] or {}
            self.turn, self.at_table = data["table"]["turn"], not data["table"]["closed"]
            self.table_changed.set()

    async def _move(self) -> None:
        while True:
            await self.table_changed.wait()
            self.table_changed.clear()
            if self._buttons():
                await asyncio.sleep(self.rng.uniform(*self.think))
            if buttons := self._buttons():
                offer = self.rng.choice(buttons)
                self.answered_turn = self.turn
                self.tapping = True
                await self._tap(offer["name"], offer["span"] and offer["span"][0])
                self.tapping = False
            elif self.you.get("away") or self.you.get("device") in ("elsewhere", "taken"):
                await self._post(self.move_url.replace("/move/", "/back/"), {})

    def _buttons(self) -> list[dict]:
        return self.you.get("offers", []) if self.turn != self.answered_turn else []

    async def _tap(self, move: str, amount: int | None) -> None:
        key, url, began = uuid4().hex, self.move_url, time.monotonic()
        form = {"move": move, "amount": amount or "", "version": self.version, "key": key}
        answer, tries = await self._post(url, form)
        refusal = answer.get("code", "")
        version = None if refusal else answer["version"]
        self.tally.taps.append(Tap(key, move, amount, version, refusal, time.monotonic() - began, tries))
        if refusal and url == self.move_url:
            self.answered_turn = -1
            if "data" in answer:
                self._show(answer["version"], json.loads(answer["data"]))

    async def _post(self, url: str, form: dict) -> tuple[dict, int]:
        """The same form, and so the same key, until it is answered."""
        tries = 0
        while True:
            tries += 1
            try:
                response = await self.http.post(url, data=form, headers=self._csrf(), timeout=TAP_PATIENCE)
                if response.status_code >= 500:
                    response.raise_for_status()
                return response.json(), tries
            except httpx.HTTPError as error:
                self._note(error)
            await asyncio.sleep(TAP_RETRY_SECONDS[min(tries, len(TAP_RETRY_SECONDS)) - 1])

    def _csrf(self) -> dict[str, str]:
        return {"X-CSRFToken": self.http.cookies["csrftoken"]}

    def _note(self, error: httpx.HTTPError) -> None:
        is_status = isinstance(error, httpx.HTTPStatusError)
        self.tally.failures[str(error.response.status_code) if is_status else "no connection"] += 1
