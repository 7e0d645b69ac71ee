"""One web process: Django on threads, and the stream beside it on the event loop."""

# ruff: noqa: E402
import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import Error, connection
from django.template.loader import get_template
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.site.settings")
django.setup()

from league.laptop.phones import note_request
from league.live import alarms, changes, clocks, stream
from league.live.hub import hub
from league.live.room import room
from league.live.stream import Message, Receive, Send
from league.outside import checking
from league.outside.address import serving
from league.site.lanes import Lanes
from league.site.laptop_tasks import laptop_tasks
from league.site.middleware import receive_body
from league.site.outside_listener import keep_outside
from league.site.staticfiles import AssetCache, is_plain_asset

logger = logging.getLogger(__name__)
REPORT_SECONDS = 0.2

# After each query a move waits this long for a thread that is computing. Python's own 5 ms add up to seconds.
sys.setswitchinterval(0.001)
alarms.enabled.set()
# SQLite takes one move at a time anyway. On the thread that renders the tables, moves and frames do not
# fight for the GIL, and share a connection, whose cache any other connection's write would empty.
move_thread = hub.urgent_worker.thread if connection.vendor == "sqlite" else None
lanes = Lanes(WSGIHandler(), hub.urgent_worker.pending, move_thread)
assets = AssetCache(lanes.page)
# Django would load every view and template tag at the first request, while the players' clocks ran.
reverse("admin:index")
get_template("base.html")


async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        return await lifespan(receive, send)
    if room.port and scope["client"] and scope["server"]:
        note_request(scope["client"][0], scope["server"][0])
    if scope["path"] == stream.PATH:
        return await stream.serve_stream(hub, scope, receive, send)
    if scope["path"] == checking.PATH and serving.is_possible:
        return await checking.answer_check(scope, send, outside=False)
    # In WSGI, X_Forwarded_For would pass for the X-Forwarded-For that a proxy vouches for.
    scope["headers"] = [header for header in scope["headers"] if b"_" not in header[0]]
    if (body := await receive_body(scope, receive)) is None:
        await stream.refuse(send, 408, "The request came too slowly.", (b"connection", b"close"))
    elif is_plain_asset(scope):
        await (await assets.answer(scope)).send_to(send)
    else:
        await lanes.serve(scope, body, send, receive)


async def lifespan(receive: Receive, send: Send) -> None:
    await receive()
    close_streams_on_signal()
    tasks = [asyncio.create_task(stream.keep_alive(hub)), asyncio.create_task(report_failed_moves())]
    if settings.REDIS_URL:
        tasks.append(asyncio.create_task(changes.listen(hub, settings.REDIS_URL)))
        tasks.append(asyncio.create_task(send_heartbeats()))
    if serving.is_possible:
        tasks.append(asyncio.create_task(keep_outside(application)))
    if room.port:
        tasks += map(asyncio.create_task, laptop_tasks(application))
    # Freeze what is loaded, or each full garbage collection would pause every table to scan it.
    gc.collect()
    gc.freeze()
    # A request makes thousands of objects, and frees nearly all of them without a collection.
    gc.set_threshold(20_000)
    await send({"type": "lifespan.startup.complete"})
    await receive()
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks, timeout=1)
    await send({"type": "lifespan.shutdown.complete"})


def close_streams_on_signal() -> None:
    """uvicorn announces shutdown only after every response has ended, and streams never end by themselves."""
    loop = asyncio.get_running_loop()

    def before(handler: Callable[..., Any]) -> Callable[..., None]:
        def close_first(*args: Any) -> None:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(hub.close)
            handler(*args)

        return close_first

    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, before(handler))


async def report_failed_moves() -> None:
    """A full disk may take a heartbeat, which needs no more room, and yet no move. That is an outage too."""
    note = partial(clocks.record_web_heartbeat, separate_workers=bool(settings.REDIS_URL), after_gap=True)
    while True:
        await lanes.move_failed.wait()
        lanes.move_failed.clear()
        try:
            await hub.urgent_worker.run(note)
        except Error:
            lanes.move_failed.set()
        await asyncio.sleep(REPORT_SECONDS)


async def send_heartbeats() -> None:
    """Tell the clocks, which run in other processes, that this one can take moves. Without that they stop."""
    after_gap = True
    while True:
        try:
            note = partial(clocks.record_web_heartbeat, separate_workers=True, after_gap=after_gap)
            # Send no heartbeat while table renders are backed up, since players cannot see their turn.
            await hub.urgent_worker.catch_up()
            await hub.urgent_worker.run(note)
            after_gap = False
        except Error as error:
            logger.warning("Cannot use the database.", exc_info=error)
            after_gap = True
        await asyncio.sleep(clocks.WEB_BEAT_INTERVAL.total_seconds())
