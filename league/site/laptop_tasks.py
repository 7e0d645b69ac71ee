"""What the web process does for a laptop, on its event loop."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from django.db import Error

from league.laptop import awake, running
from league.laptop.phones import TOPIC
from league.live.changes import announce
from league.live.rendering import RenderWorker
from league.live.room import room
from league.outside.gateway import Application
from league.refusals import Refused
from league.site.server import listen, second_server

logger = logging.getLogger(__name__)
LOOK_SECONDS, NETWORK_SECONDS, AWAKE_SECONDS = 0.25, 3, 5
LAST_PAGE_SECONDS = 0.5
"""For the browser to fetch the styles of the page that says that Trikon has stopped."""
worker = RenderWorker("laptop")


def laptop_tasks(application: Application) -> list[Coroutine[Any, Any, None]]:
    return [stop_when_asked(), keep_awake(), *([] if room.fixed_host else [keep_phones_in(application)])]


async def stop_when_asked() -> None:
    while not running.is_asked_to_stop():
        await asyncio.sleep(LOOK_SECONDS)
    await asyncio.sleep(LAST_PAGE_SECONDS)
    signal.raise_signal(signal.SIGTERM)


async def keep_awake() -> None:
    blocker = awake.sleep_blocker
    while True:
        had_failed = blocker.has_failed
        # While the database is away, things stay as they were.
        with suppress(Error):
            await worker.run(lambda: blocker.set(awake.is_needed()))
        if blocker.has_failed != had_failed:
            announce(TOPIC)
        await asyncio.sleep(AWAKE_SECONDS)


async def keep_phones_in(application: Application) -> None:
    """Listen on the chosen network alone, so that a hotspot's uplink or a VPN stays shut."""
    async with AsyncExitStack() as listening:
        while True:
            choice, before = room.choice, (room.address, room.is_port_taken)
            try:
                address = (await asyncio.to_thread(choice.present_address) if choice else None) or ""
                if address != room.address:
                    await listening.aclose()
                if address and not room.address:
                    await listening.enter_async_context(_served(application, address))
                room.is_port_taken = False
            except Refused:
                room.is_port_taken = True
            except Exception:
                logger.exception("Cannot let phones in. It will be tried again.")
            if (room.address, room.is_port_taken) != before:
                announce(TOPIC)
            for _look in range(round(NETWORK_SECONDS / LOOK_SECONDS)):
                if room.choice == choice:
                    await asyncio.sleep(LOOK_SECONDS)


@asynccontextmanager
async def _served(application: Application, address: str) -> AsyncIterator[None]:
    with listen(address, room.port) as listener:
        async with second_server(application, listener) as server:
            room.address = address
            try:
                yield
            finally:
                room.address, room.phones = "", set()
                for connection in list(server.server_state.connections):
                    connection.transport.close()
