"""Which threads answer a request, and when.

Under the GIL, a move that ran beside many pages would wait behind each of them after every query.
So requests are sorted into lanes, each a thread pool. Moves and staff pages start at once. Other pages run
one at a time, after any moves in progress. Downloads and slow pages queue in the `costly` lane.
"""

import asyncio
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ

from league.live.stream import Message, Receive, Send

THREADS = 4
"""In each lane. The pool of database connections, in `environment`, is sized to match."""
URGENT = re.compile(r"(/api/v1)?/tables/\d+/(moves?|values?|back|come-back)/|/healthz/?")
MAX_YIELD_SECONDS = 0.1
"""The longest that a page waits for moves and table renders to finish."""
TURN_SECONDS = 0.25
"""A page that takes longer is likely to be waiting for the database, so the next starts beside it."""
COSTLY = re.compile(r".*\.(xlsx|csv|ics)|/embed/.*")
COSTLY_SECONDS = 0.25
"""A path whose last response took more CPU time than this goes to the costly lane too."""
MAX_COSTLY_PATHS = 1000
DISCONNECT_WAIT_SECONDS = 0.05
"""A costly request waits this long first, and is dropped if its client disconnects."""

Wsgi = Callable[..., Iterable[bytes]]


class LaneResponse(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    cpu_seconds: float = 0

    async def send_to(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


class Lane:
    """A thread pool that buffers each response, so that a slow client never holds a thread."""

    def __init__(self, application: Wsgi, name: str, threads: Executor | None = None) -> None:
        self.application = application
        self.threads = threads or ThreadPoolExecutor(THREADS, thread_name_prefix=name)
        self.pending: set[asyncio.Future[LaneResponse]] = set()

    def start(self, scope: Message, body: bytes) -> asyncio.Future[LaneResponse]:
        environ = build_environ(scope, BytesIO(body))  # type: ignore[arg-type]
        answer = asyncio.get_running_loop().run_in_executor(self.threads, self._answer, environ)
        self.pending.add(answer)
        answer.add_done_callback(self.pending.discard)
        return answer

    def _answer(self, environ: Any) -> LaneResponse:
        head: list[Any] = []
        began = time.thread_time()
        response: Any = self.application(environ, lambda *status_and_headers: head.extend(status_and_headers))
        try:
            body = b"".join(response)
        finally:
            response.close()
        headers = [
            (name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in head[1]
        ]
        return LaneResponse(int(head[0][:3]), headers, body, time.thread_time() - began)


class Lanes:
    def __init__(
        self,
        application: Wsgi,
        pending_renders: Callable[[], list[asyncio.Future[Any]]],
        move_threads: Executor | None = None,
    ) -> None:
        """`pending_renders` returns the table renders that are queued or running."""
        self.moves, self.pages = Lane(application, "moves", move_threads), Lane(application, "pages")
        self.costly = Lane(application, "costly")
        # Staff download backups, which are too large to buffer.
        self.desk: Any = WSGIMiddleware(application, workers=THREADS)
        self.pending_renders = pending_renders
        self.turn, self.costly_turn = asyncio.Lock(), asyncio.Lock()
        self.costly_paths: set[str] = set()
        self.overdue: dict[str, asyncio.Future[LaneResponse]] = {}
        """By path, the pages that are still running after `TURN_SECONDS`."""
        self.rest_until = 0.0
        self.move_failed = asyncio.Event()
        """Set when the database would not take a move."""

    async def serve(self, scope: Message, body: bytes, send: Send, wait_for_disconnect: Receive) -> None:
        """`wait_for_disconnect` returns when the client has gone."""

        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        if scope["path"].startswith("/admin/"):
            await self.desk(scope, receive, send)
        elif URGENT.fullmatch(scope["path"]):
            move = await self.moves.start(scope, body)
            if move.status == 503 and scope["method"] == "POST" and "/tables/" in scope["path"]:
                self.move_failed.set()
            await move.send_to(send)
        elif scope["method"] not in ("GET", "HEAD"):
            await (await self.page(scope, body)).send_to(send)
        else:
            gone = asyncio.ensure_future(wait_for_disconnect())
            try:
                if answer := await self._read(scope, gone):
                    await answer.send_to(send)
            finally:
                gone.cancel()

    async def page(self, scope: Message, body: bytes = b"") -> LaneResponse:
        async with self.turn:
            await self._yield_to_play()
            answer = await self._start_page(scope, body)
        return await answer

    async def _start_page(self, scope: Message, body: bytes) -> asyncio.Future[LaneResponse]:
        answer = self.pages.start(scope, body)
        await asyncio.wait([answer], timeout=TURN_SECONDS)
        return answer

    async def _read(self, scope: Message, gone: asyncio.Future[Any]) -> LaneResponse | None:
        """None if the client left before its turn came."""
        path = scope["path"]
        while not (COSTLY.fullmatch(path) or path in self.costly_paths):
            async with self.turn:
                if not (gone.done() or path in self.overdue):
                    await self._yield_to_play()
                if gone.done():
                    return None
                if path in self.costly_paths:
                    break
                earlier = self.overdue.get(path)
                answer = earlier or await self._start_page(scope, b"")
                if not earlier:
                    self.overdue[path] = answer
                    answer.add_done_callback(partial(self._record_cost, path))
            if not earlier:
                return await answer
            # The same path is still running. Wait to learn if it is costly before giving it a thread.
            await asyncio.wait([earlier])
        return await self._costly(scope, gone)

    def _record_cost(self, path: str, answer: asyncio.Future[LaneResponse]) -> None:
        self.overdue.pop(path, None)
        if answer.cancelled() or answer.exception() or answer.result().cpu_seconds <= COSTLY_SECONDS:
            self.costly_paths.discard(path)
        else:
            if len(self.costly_paths) >= MAX_COSTLY_PATHS:
                self.costly_paths.clear()
            self.costly_paths.add(path)

    async def _costly(self, scope: Message, gone: asyncio.Future[Any]) -> LaneResponse | None:
        """One at a time, each followed by as long a rest, so that they take at most half of the process."""
        await asyncio.wait([gone], timeout=DISCONNECT_WAIT_SECONDS)
        async with self.costly_turn:
            await asyncio.wait([gone], timeout=max(0, self.rest_until - time.monotonic()))
            if not gone.done():
                await self._yield_to_play()
            if gone.done():
                return None
            future = self.costly.start(scope, b"")
            future.add_done_callback(partial(self._record_cost, scope["path"]))
            answer = await future
            self.rest_until = time.monotonic() + answer.cpu_seconds
            return answer

    async def _yield_to_play(self) -> None:
        loop = asyncio.get_running_loop()
        until = loop.time() + MAX_YIELD_SECONDS
        while (left := until - loop.time()) > 0 and (play := self._pending_play()):
            await asyncio.wait(play, timeout=left)

    def _pending_play(self) -> list[asyncio.Future[Any]]:
        return [future for future in (*self.moves.pending, *self.pending_renders()) if not future.done()]
