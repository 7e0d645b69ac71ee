"""The event loop on Windows, where neither of asyncio's own will do.

The selector loop holds only 512 sockets. The proactor loop closes a listener for good when one `accept`
fails, as it does when a phone resets its connection (CPython's issue 93821). So this is the proactor loop,
with connections accepted on a thread. Elsewhere only the tests use it.
"""

import asyncio
import errno
import logging
import selectors
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    from asyncio import ProactorEventLoop as SystemLoop
else:
    from asyncio import SelectorEventLoop as SystemLoop

logger = logging.getLogger(__name__)
POLL_SECONDS = 0.1
ProtocolFactory = Callable[[], asyncio.BaseProtocol]


class EventLoop(SystemLoop):
    async def create_server(self, protocol_factory: ProtocolFactory, *args: Any, **options: Any) -> Any:
        if options.get("sock") is None or options.get("ssl"):
            return await super().create_server(protocol_factory, *args, **options)
        options["sock"].listen(options.get("backlog", socket.SOMAXCONN))
        return ThreadedServer(self, protocol_factory, options["sock"])


class Connection(socket.socket):
    def shutdown(self, how: int, /) -> None:
        """This fails once a phone has reset the connection. The loop would log that, and not close it."""
        with suppress(OSError):
            super().shutdown(how)


class ThreadedServer(asyncio.AbstractServer):
    def __init__(self, loop: EventLoop, protocol_factory: ProtocolFactory, listener: socket.socket) -> None:
        self.loop, self.protocol_factory, self.listener = loop, protocol_factory, listener
        self.closing = threading.Event()
        # The thread has a handle of its own, so that the listener is never closed while it waits on it.
        self.thread = threading.Thread(target=self.accept, args=[listener.dup()], name="accept", daemon=True)
        self.thread.start()

    def accept(self, listener: socket.socket) -> None:
        was_failing = False
        with listener, selectors.DefaultSelector() as selector:
            listener.setblocking(False)
            selector.register(listener, selectors.EVENT_READ)
            while not (self.closing.is_set() or self.loop.is_closed()):
                try:
                    if selector.select(POLL_SECONDS):
                        self.hand_over(listener.accept()[0])
                        was_failing = False
                except OSError as error:
                    # The phone gave up before its turn came.
                    if isinstance(error, BlockingIOError | ConnectionError) or error.errno == errno.ENOTCONN:
                        continue
                    # Such as no memory for one more socket. Those who wait stay in the queue.
                    if not was_failing:
                        logger.warning("Cannot accept a connection (%s); trying again.", error)
                    was_failing = True
                    self.closing.wait(POLL_SECONDS)

    def hand_over(self, accepted: socket.socket) -> None:
        connection = Connection(accepted.family, accepted.type, accepted.proto, accepted.detach())
        asyncio.run_coroutine_threadsafe(self.serve(connection), self.loop)

    async def serve(self, connection: Connection) -> None:
        try:
            if self.is_serving():
                connection.setblocking(False)
                await self.loop.connect_accepted_socket(self.protocol_factory, connection)
                return
        except OSError:
            logger.debug("A connection ended as it was accepted.", exc_info=True)
        connection.close()

    def close(self) -> None:
        self.closing.set()
        self.listener.close()

    async def wait_closed(self) -> None:
        """Until the port is free."""
        await asyncio.to_thread(self.thread.join)

    def is_serving(self) -> bool:
        return not self.closing.is_set()

    def get_loop(self) -> asyncio.AbstractEventLoop:
        return self.loop

    async def start_serving(self) -> None:
        """It serves from the start."""

    async def serve_forever(self) -> None:
        await self.wait_closed()
