"""Listening on a port, and running web processes on it until a signal comes."""

import errno
import os
import socket
import sys
from contextlib import suppress

import uvicorn
from django.utils.translation import gettext as _
from uvicorn.supervisors import Multiprocess

from league.refusals import Refused

BACKLOG = 2048
OPEN_FILES = 10_240


def listen(host: str, port: int) -> socket.socket:
    # asyncio turns off Nagle's delay only on sockets that say that they are TCP.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    # On Windows this option would let two sites share a port.
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen(BACKLOG)
    except (OSError, TypeError) as error:
        listener.close()
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            sentence = _(
                "Port %(port)s is in use; stop the program that has it, or choose another with --port."
            )
        elif code == errno.EACCES:
            sentence = _("You may not use port %(port)s; choose one above 1023 with --port.")
        else:
            sentence = _("This machine has no address “%(host)s”; use --host 0.0.0.0 to serve the room.")
        raise Refused(sentence % {"host": host, "port": port}) from error
    return listener


def run(listener: socket.socket, workers: int) -> None:
    allow_many_connections()
    config = uvicorn.Config(
        "league.site.asgi:application",
        workers=workers,
        lifespan="on",
        ws="none",
        backlog=BACKLOG,
        log_config=None,
        # Addresses hold sign-in links and stream tokens.
        access_log=False,
        server_header=False,
        timeout_keep_alive=65,
        timeout_graceful_shutdown=3,
        timeout_worker_healthcheck=30,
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
