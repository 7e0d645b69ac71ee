"""Which threads answer a request, and when.

A process runs one thread's Python at a time, so a move that shared it with many pages would wait behind
each of them at every query. Moves and staff therefore have threads of their own, and other pages go one
by one and let play go first.
"""

import asyncio
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any, NamedTuple

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ

from league.live.asgi_types import Message, Send

THREADS = 4
"""In each lane. The pool of database connections, in `environment`, is sized to match."""
URGENT = re.compile(r"(/api/v1)?/tables/\d+/(moves?|back|come-back)/|/healthz/?")
GIVE_WAY_SECONDS = 0.1
"""However far behind play is, a page starts this often."""
TURN_SECONDS = 0.25
"""A page that takes longer is likely to be waiting for the database, so the next starts beside it."""

Wsgi = Callable[..., Iterable[bytes]]


class Answer(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes

    async def send_to(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


class Lane:
    """Threads that make an answer whole, so that a slow phone holds none of them."""

    def __init__(self, application: Wsgi, name: str) -> None:
        self.application = application
        self.threads = ThreadPoolExecutor(THREADS, thread_name_prefix=name)
        self.answering: set[asyncio.Future[Answer]] = set()

    def start(self, scope: Message, body: bytes) -> asyncio.Future[Answer]:
        environ = build_environ(scope, BytesIO(body))  # type: ignore[arg-type]
        answer = asyncio.get_running_loop().run_in_executor(self.threads, self._answer, environ)
        self.answering.add(answer)
        answer.add_done_callback(self.answering.discard)
        return answer

    def _answer(self, environ: Any) -> Answer:
        head: list[Any] = []
        response: Any = self.application(environ, lambda *status_and_headers: head.extend(status_and_headers))
        try:
            body = b"".join(response)
        finally:
            response.close()
        headers = [
            (name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in head[1]
        ]
        return Answer(int(head[0][:3]), headers, body)


class Lanes:
    def __init__(self, application: Wsgi, drawings: Callable[[], list[asyncio.Future[Any]]]) -> None:
        """`drawings` gives the tables that are waiting to be drawn."""
        self.moves, self.pages = Lane(application, "moves"), Lane(application, "pages")
        # Staff download backups, which are too large to hold whole.
        self.desk: Any = WSGIMiddleware(application, workers=THREADS)
        self.drawings = drawings
        self.turn = asyncio.Lock()

    async def serve(self, scope: Message, body: bytes, send: Send) -> None:
        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        if scope["path"].startswith("/admin/"):
            await self.desk(scope, receive, send)
        elif URGENT.fullmatch(scope["path"]):
            await (await self.moves.start(scope, body)).send_to(send)
        else:
            await (await self.page(scope, body)).send_to(send)

    async def page(self, scope: Message, body: bytes = b"") -> Answer:
        async with self.turn:
            await self._give_way()
            answer = self.pages.start(scope, body)
            await asyncio.wait([answer], timeout=TURN_SECONDS)
        return await answer

    async def _give_way(self) -> None:
        loop = asyncio.get_running_loop()
        until = loop.time() + GIVE_WAY_SECONDS
        while (left := until - loop.time()) > 0 and (play := self._play_in_hand()):
            await asyncio.wait(play, timeout=left)

    def _play_in_hand(self) -> list[asyncio.Future[Any]]:
        return [future for future in (*self.moves.answering, *self.drawings()) if not future.done()]
