"""Keeping the outside listener and the tunnel as the organiser has set them, inside the web process.

The listener shares the event loop, and so the streams' hub. The tunnel has a thread and a loop of its own.
"""

import asyncio
import logging
import socket
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import Error

from league.live.rendering import RenderWorker
from league.outside.access import is_restored, state_of, store_state, tunnel_secrets
from league.outside.address import current_access, serving
from league.outside.gateway import Application, Gateway
from league.outside.models import OutsideAccess, TunnelProblem
from league.outside.monitor import Monitor
from league.refusals import Refused
from league.site.server import listen, second_server

if TYPE_CHECKING:
    from league.outside.tunnel import Tunnel

logger = logging.getLogger(__name__)
LOOK_SECONDS, SETTINGS_SECONDS, RETRY_SECONDS = 0.25, 1, 5
database = RenderWorker("outside")


async def keep_outside(application: Application) -> None:
    """Until cancelled."""
    gateway, version = Gateway(application), None
    task: asyncio.Task[None] | None = None
    try:
        while True:
            try:
                access = await database.run(current_access)
            except Error as error:
                logger.warning("Cannot use the database.", exc_info=error)
            else:
                gateway.set_open_to_staff(access.open_to_staff)
                if access.version != version:
                    await _cancel(task)
                    version, task = access.version, asyncio.create_task(_keep_open(gateway, access))
            await asyncio.sleep(SETTINGS_SECONDS)
    finally:
        await _cancel(task)


async def _cancel(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
        await asyncio.wait([task])


async def _keep_open(gateway: Gateway, access: OutsideAccess) -> None:
    while True:
        try:
            await _open(gateway, access)
        except Exception:
            logger.exception("The outside address failed. It will be opened again.")
        await asyncio.sleep(RETRY_SECONDS)


async def _open(gateway: Gateway, access: OutsideAccess) -> None:
    """Returns only if it cannot be opened."""
    is_on = access.enabled and not await database.run(is_restored)
    if access.enabled and not is_on:
        await _report(access, TunnelProblem.NO_COMMAND)
    if not (is_on or serving.port):
        await asyncio.Event().wait()
    gateway.url = access.url if is_on else ""
    async with AsyncExitStack() as running:
        try:
            listener = _listener(access)
        except Refused:
            return await _report(access, TunnelProblem.PORT_IN_USE)
        port, tunnel = listener.getsockname()[1], None
        await running.enter_async_context(_served(gateway, listener))
        if not is_on:
            await asyncio.Event().wait()
        if access.uses_ssh:
            tunnel = await database.run(_make_tunnel, access, port)
            running.enter_context(_on_own_thread(tunnel))
        monitor, stored = Monitor(access, gateway, tunnel), None
        while True:
            await monitor.look()
            if (state := state_of(access)) != stored:
                try:
                    await database.run(store_state, access)
                    stored = state
                except Error as error:
                    logger.warning("Cannot use the database.", exc_info=error)
            await asyncio.sleep(LOOK_SECONDS)


def _listener(access: OutsideAccess) -> socket.socket:
    if serving.listener:
        return serving.listener.dup()
    if not access.uses_ssh and access.port == serving.room_port:
        raise Refused(TunnelProblem.PORT_IN_USE.label)
    return listen("127.0.0.1", 0 if access.uses_ssh else access.port)


async def _report(access: OutsideAccess, problem: TunnelProblem) -> None:
    access.problem, access.working_since = problem, None
    await database.run(store_state, access)


def _make_tunnel(access: OutsideAccess, port: int) -> "Tunnel":
    # Loading asyncssh takes time and memory that a club with no tunnel need not spend.
    from league.outside.tunnel import Tunnel

    return Tunnel(*tunnel_secrets(), access.host_key, port)


@asynccontextmanager
async def _served(gateway: Gateway, listener: socket.socket) -> AsyncIterator[None]:
    # However many come from outside, the room keeps half of the streams.
    most = max(2, settings.TRIKON_MAX_STREAMS // 2)
    with listener:
        async with second_server(gateway, listener, limit_concurrency=most):
            try:
                yield
            finally:
                gateway.close_streams()


@contextmanager
def _on_own_thread(tunnel: "Tunnel") -> Iterator[None]:
    stop = threading.Event()

    async def run() -> None:
        task: asyncio.Task[Any] = asyncio.create_task(tunnel.run())
        while not stop.is_set():
            await asyncio.wait([task], timeout=LOOK_SECONDS)
            if task.done():
                logger.error("The tunnel failed. It will connect again.", exc_info=task.exception())
                tunnel.connected, tunnel.problem = False, TunnelProblem.NO_CONNECTION
                await asyncio.sleep(RETRY_SECONDS)
                task = asyncio.create_task(tunnel.run())

    threading.Thread(target=lambda: asyncio.run(run()), name="tunnel", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
