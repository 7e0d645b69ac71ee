"""Listening on a port, and running web processes on it until a signal comes."""

import asyncio
import errno
import os
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import uvicorn
from django.utils.translation import gettext as _
from uvicorn.supervisors import Multiprocess

from league.refusals import Refused

BACKLOG = 2048
OPEN_FILES = 10_240
EVERY_LISTENER: dict[str, Any] = {
    "ws": "none",
    "backlog": BACKLOG,
    "log_config": None,
    # Addresses hold sign-in links and stream tokens.
    "access_log": False,
    "server_header": False,
    "timeout_keep_alive": 65,
}
# Each pair answers the same browser, but only Linux refuses to give one port to both.
RIVAL_HOSTS = {
    "0.0.0.0": "127.0.0.1",
    "127.0.0.1": "0.0.0.0",
    "localhost": "0.0.0.0",
    "::": "::1",
    "::1": "::",
}


def listen(host: str, port: int) -> socket.socket:
    listener = new_socket(host)
    try:
        if sys.platform != "linux":
            require_no_rival(host, port)
        listener.bind((host, port))
        listener.listen(BACKLOG)
    except (OSError, TypeError) as error:
        listener.close()
        code = getattr(error, "errno", None)
        # Windows denies access to a port that another program has reserved.
        if code == errno.EADDRINUSE or (code == errno.EACCES and port > 1023):
            sentence = _(
                "Port %(port)s is in use; stop the program that has it, or choose another with --port."
            )
        elif code == errno.EACCES:
            sentence = _("You may not use port %(port)s; choose one above 1023 with --port.")
        else:
            sentence = _("This machine has no address “%(host)s”; use --host 0.0.0.0 to serve the room.")
        raise Refused(sentence % {"host": host, "port": port}) from error
    return listener


def new_socket(host: str) -> socket.socket:
    # asyncio turns off Nagle's delay only on sockets that say that they are TCP.
    made = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    # On Windows this option would let two sites share a port.
    if os.name == "posix":
        made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return made


def require_no_rival(host: str, port: int) -> None:
    """Or a demo on 127.0.0.1 would answer the set-up link of a club on 0.0.0.0."""
    if port and host in RIVAL_HOSTS:
        # It never listens, so the firewall asks nothing.
        with new_socket(host) as probe:
            probe.bind((RIVAL_HOSTS[host], port))


def run(listener: socket.socket, workers: int) -> None:
    allow_many_connections()
    config = uvicorn.Config(
        "league.site.asgi:application",
        workers=workers,
        loop="league.site.windows_loop:EventLoop" if sys.platform == "win32" else "auto",
        lifespan="on",
        timeout_graceful_shutdown=3,
        timeout_worker_healthcheck=30,
        **EVERY_LISTENER,
    )
    if workers > 1:
        Multiprocess(config, sockets=[listener]).run()
    else:
        uvicorn.Server(config).run(sockets=[listener])


def allow_many_connections() -> None:
    """Each open page is an open file, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class _SecondServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the first server's."""
        yield


@asynccontextmanager
async def second_server(
    application: Any, listener: socket.socket, **options: Any
) -> AsyncIterator[uvicorn.Server]:
    """Answer on one more socket, in a running web process. Streams never end, so the caller closes them."""
    config = uvicorn.Config(
        application,
        interface="asgi3",
        lifespan="off",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
        **EVERY_LISTENER,
        **options,
    )
    server = _SecondServer(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield server
    finally:
        server.should_exit = True
        await task
