"""Server-sent events, as plain ASGI: a Django view would hold a thread and a connection for each page."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Hashable, MutableMapping
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.db import Error
from django.http import parse_cookie

from league.live import polling, tokens
from league.live.hub import Hub, Stream
from league.live.next_page import waiter_for
from league.live.rendering import event
from league.live.site_url import OUTSIDE

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

logger = logging.getLogger(__name__)
PATH = "/live/stream"
MAX_FEEDS = 32
BEAT_SECONDS = 4
"""Some tunnels drop a stream that is idle for five."""
STALLED_SECONDS = 60
MAX_DRIFT_SECONDS = 1
HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
    (b"x-content-type-options", b"nosniff"),
]
POLL_HEADERS = [(b"content-type", b"text/plain; charset=utf-8"), *HEADERS[1:]]


async def serve_stream(hub: Hub, scope: Message, receive: Receive, send: Send) -> None:
    query = parse_qs(scope["query_string"].decode("latin-1"))
    signed_tokens = query.get("t", [])
    if scope["method"] != "GET":
        return await refuse(send, 405, "Open the stream with GET.", (b"allow", b"GET"))
    if not 0 < len(signed_tokens) <= MAX_FEEDS:
        return await refuse(send, 400, f"Give from 1 to {MAX_FEEDS} tokens as ?t=.")
    poll = (query["poll"][0], session_key(scope), *signed_tokens) if "poll" in query else None
    if poll and (parked := polling.unpark(poll)):
        return await answer_poll(hub, poll, parked, receive, send)
    if hub.closing or len(hub.streams) >= settings.TRIKON_MAX_STREAMS:
        return await refuse(send, 503, "Too many pages are open; try again soon.", (b"retry-after", b"5"))

    wanted = [tokens.read(signed) for signed in signed_tokens]
    stream = Stream({token for token in wanted if token} if all(wanted) else (), session_key(scope))
    if not poll:
        ahead = [tokens.read(signed) for signed in query.get("n", [])[:MAX_FEEDS]]
        if all(ahead):
            valid = {token for token in ahead if token}
            stream.waiter = waiter_for(valid, stream.session_key, outside=OUTSIDE in scope)
    stream.offer("beat", beat())
    if not stream.tokens:
        stream.end()
    try:
        await hub.end_if_members_only([stream])
    except Error:
        return await refuse(send, 503, "The database did not answer; try again soon.", (b"retry-after", b"5"))
    hub.join(stream)
    if poll:
        return await answer_poll(hub, poll, stream, receive, send)
    disconnect_watcher = asyncio.create_task(close_on_disconnect(stream, receive))
    try:
        await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
        more, known_offset = True, clock_offset()
        while more:
            body = await stream.take()
            # Pages count down by the server's clock. If that was set, send the new time before the frame.
            if abs(clock_offset() - known_offset) > MAX_DRIFT_SECONDS:
                body, known_offset = beat() + body, clock_offset()
            more = not stream.closed
            async with asyncio.timeout(STALLED_SECONDS):
                await send({"type": "http.response.body", "body": body, "more_body": more})
    except OSError:
        logger.debug("Dropped a stream that had stopped reading.")
    finally:
        disconnect_watcher.cancel()
        hub.leave(stream)


async def answer_poll(hub: Hub, poll: Hashable, stream: Stream, receive: Receive, send: Send) -> None:
    """Wait for the stream's next events, which a heartbeat brings at the latest, and send only those."""
    disconnect_watcher = asyncio.create_task(close_on_disconnect(stream, receive))
    try:
        await stream.ready.wait()
        # A heartbeat that waited for this poll holds an old time.
        stream.unsent.pop("beat", None)
        body = beat() + await stream.take()
    finally:
        disconnect_watcher.cancel()
        if stream.closed:
            hub.leave(stream)
        else:
            polling.park(hub, poll, stream)
    await send({"type": "http.response.start", "status": 200, "headers": POLL_HEADERS})
    await send({"type": "http.response.body", "body": body})


async def keep_alive(hub: Hub) -> None:
    """Until cancelled: send each page a heartbeat, and end the streams that are no longer allowed."""
    while True:
        await asyncio.sleep(BEAT_SECONDS)
        now = beat()
        for stream in hub.streams:
            stream.offer("beat", now)
        try:
            await hub.end_signed_out(hub.streams)
            await hub.end_if_members_only(hub.streams)
        except Error as error:
            logger.warning("Could not check the logins of open pages: %s", error)


def beat() -> bytes:
    return event("beat", now=round(time.time() * 1000))


def clock_offset() -> float:
    """Wall time less monotonic time. It changes only when the clock is set, or the computer sleeps."""
    return time.time() - time.monotonic()


def session_key(scope: Message) -> str:
    cookies = b"; ".join(value for name, value in scope["headers"] if name == b"cookie")
    return parse_cookie(cookies.decode("latin-1")).get(settings.SESSION_COOKIE_NAME, "").replace("\0", "")


async def close_on_disconnect(stream: Stream, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.close()


async def refuse(send: Send, status: int, sentence: str, *headers: tuple[bytes, bytes]) -> None:
    plain = (b"content-type", b"text/plain; charset=utf-8")
    await send({"type": "http.response.start", "status": status, "headers": [plain, *headers]})
    await send({"type": "http.response.body", "body": sentence.encode()})
