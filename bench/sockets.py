"""Players' phones, as plain sockets: hundreds of them must cost little beside the site that they load."""

import asyncio
import gzip
import html
import json
import re
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode

from bench.deal_values import DealValues

TOKEN = re.compile(r'data-live="([^"]+)"')
ASSET = re.compile(r'(?:src|href)="(/static/[^"]+)"')
SHELL = re.compile(r'data-table-shell="([^"]+)" data-faces="([^"]+)"')
GO = re.compile(r'data-go="([^"]+)"')


class Reply(NamedTuple):
    status: int
    text: str
    location: str = ""


class Frame(NamedTuple):
    feed: str
    version: int
    html: str
    data: dict
    """A table's frame has this in place of HTML."""
    at: float

    @property
    def you(self) -> dict:
        return self.data.get("you") or {}

    @property
    def moves(self) -> list[tuple[str, int | str]]:
        """Each button's move, with its least amount if it takes one."""
        return [(offer["name"], (offer["span"] or [""])[0]) for offer in self.you.get("offers", ())]


class LightPhone:
    """One keep-alive connection for requests, another for the stream, a cookie jar and a cache."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.cookies: dict[str, str] = {}
        self.line: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.used_at = 0.0
        self.cached: set[str] = set()
        self.values = DealValues()
        self.line_is_free = asyncio.Lock()

    async def request(self, path: str, form: Mapping[str, object] | None = None) -> Reply:
        async with self.line_is_free:
            return await self._request(path, form)

    async def _request(self, path: str, form: Mapping[str, object] | None) -> Reply:
        # The server closes a line after 65 idle seconds.
        if self.line is None or time.monotonic() - self.used_at > 55:
            self.hang_up()
            self.line = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.line
        writer.write(self._message(path, form))
        status, headers = await self._read_head(reader)
        if "content-length" in headers:
            body = await reader.readexactly(int(headers["content-length"]))
        else:
            body = b"".join([chunk async for chunk in _chunks(reader)])
        self.used_at = time.monotonic()
        if path.startswith("/static/"):
            return Reply(status, "")
        text = (gzip.decompress(body) if "content-encoding" in headers else body).decode()
        return Reply(status, text, headers.get("location", ""))

    async def load(self, path: str) -> Reply:
        """A page, and those of its styles, scripts and pictures that this phone has not got yet."""
        page = await self.request(path)
        assert page.status == 200, f"{path} gave {page.status}."
        for asset in set(ASSET.findall(page.text)) - self.cached:
            assert (await self.request(asset)).status == 200, f"{asset} did not load."
            self.cached.add(asset)
        return page

    async def sign_in(self, link: str) -> str:
        """Returns the page to which it is then sent."""
        await self.load(link)
        signed = await self.request(link, {})
        assert signed.status == 302, f"Signing in gave {signed.status}."
        return (await self.request(signed.location)).location

    async def watch(self, path: str) -> AsyncGenerator[Frame, None]:
        """Load a page, open its stream, and yield each frame.

        As `table-shell.js` does, a waiting player's page then fetches the table's shell and opens its stream
        again. The server's turn to the table is yielded as a frame of the feed "next".
        """
        page = await self.load(path)
        query = [("t", html.unescape(token)) for token in TOKEN.findall(page.text)]
        if waiting := SHELL.search(page.text):
            async with aclosing(self._frames(query)) as frames:
                await anext(frames)
                shell = await self.load(waiting[1])
                await self.request(waiting[2])
            query += [("n", html.unescape(token)) for token in TOKEN.findall(shell.text)]
        async with aclosing(self._frames(query)) as frames:
            async for frame in frames:
                yield frame

    async def _frames(self, query: list[tuple[str, str]]) -> AsyncGenerator[Frame, None]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(self._message(f"/live/stream?{urlencode(query)}", None))
            status, _headers = await self._read_head(reader)
            assert status == 200, f"The stream gave {status}."
            async for chunk in _chunks(reader):
                at = time.time()
                for event in chunk.split(b"\n\n"):
                    if event.startswith(b"event: next"):
                        yield Frame("next", 0, "", json.loads(event.partition(b"data: ")[2]), at)
                    elif event.startswith(b"event: frame"):
                        frame = json.loads(event.partition(b"data: ")[2])
                        feed = frame["key"].split(":")[0]
                        if feed == "table":
                            self.values.see(frame["data"])
                        yield Frame(feed, frame["version"], frame.get("html", ""), frame.get("data", {}), at)
        finally:
            writer.close()

    async def move(self, table_path: str, frame: Frame, rng: Random) -> Reply:
        """Tap one of the buttons that the frame shows."""
        name, amount = rng.choice(frame.moves)
        form = {"move": name, "amount": amount, "version": frame.version, "key": secrets.token_hex(12)}
        return await self.request(f"{table_path}move/", form | self.values.unsent)

    def hang_up(self) -> None:
        if self.line is not None:
            self.line[1].close()
            self.line = None

    def _message(self, path: str, form: Mapping[str, object] | None) -> bytes:
        lines = [
            f"{'GET' if form is None else 'POST'} {path} HTTP/1.1",
            f"Host: 127.0.0.1:{self.port}",
            "Accept-Encoding: gzip",
            "Cookie: " + "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
        ]
        body = urlencode(form or {})
        if form is not None:
            lines += [
                "Content-Type: application/x-www-form-urlencoded",
                f"Content-Length: {len(body)}",
                f"X-CSRFToken: {self.cookies.get('csrftoken', '')}",
            ]
        return ("\r\n".join(lines) + "\r\n\r\n" + body).encode()

    async def _read_head(self, reader: asyncio.StreamReader) -> tuple[int, dict[str, str]]:
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {}
        for line in lines:
            name, _, value = line.partition(": ")
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                cookie, _, content = value.strip().split(";")[0].partition("=")
                self.cookies[cookie] = content
        return int(first.split()[1]), headers


async def _chunks(reader: asyncio.StreamReader) -> AsyncIterator[bytes]:
    while size := int(await reader.readline() or b"0", 16):
        yield (await reader.readexactly(size + 2))[:-2]
    await reader.readline()
