"""`trikon serve` as a process that outlives the launcher."""

import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from django.conf import settings
from django.utils.translation import gettext as _

from league.disk import MIN_FREE_BYTES, free_bytes, full_disk_message
from league.laptop import running
from league.laptop.running import RunningSite
from league.laptop.serve_process import is_alive, start_serve
from league.refusals import Refused
from league.site import server

PORTS_TRIED = 20
LOOK_SECONDS = 0.1
START_SECONDS = 15 * 60
"""An upgrade first backs the club up and migrates it."""
ANSWER_SECONDS, STOP_SECONDS = 60, 30


def find_or_start(port: int) -> RunningSite:
    """The site of this data folder, once it answers. The caller holds the launchers' lock."""
    child: subprocess.Popen[bytes] | None = None
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        if child and child.poll() is not None:
            raise Refused(_why_it_ended())
        # Looking takes the folder's lock for a moment, which would turn our own child away.
        if not child and not running.is_folder_in_use():
            child = _start(free_port(port))
        elif (site := running.announced_site()) and not running.is_asked_to_stop():
            if _answers(site):
                return site
            deadline = min(deadline, time.monotonic() + ANSWER_SECONDS)
        time.sleep(LOOK_SECONDS)
    raise Refused(_("Trikon is running but does not answer. Restart the computer, and open Trikon again."))


def free_port(wanted: int) -> int:
    """The first that is free from this one up. Failing that 0, with which the system chooses."""
    for port in range(wanted, min(wanted + PORTS_TRIED, 2**16)):
        with suppress(Refused), server.listen("127.0.0.1", port):
            return port
    return 0


def _errors_file() -> Path:
    return Path(settings.TRIKON_HOME, "trikon.stderr.log")


def _start(port: int) -> "subprocess.Popen[bytes]":
    options, variables = ["--port", str(port), "--no-terminal"], {"TRIKON_HOME": str(settings.TRIKON_HOME)}
    return start_serve(options, variables, errors=_errors_file(), detached=True)


def _why_it_ended() -> str:
    """A refusal is the last line that `serve` wrote."""
    if free_bytes() < MIN_FREE_BYTES:
        return full_disk_message(settings.TRIKON_HOME)
    said = _errors_file().read_text("utf-8", "replace").strip()
    if said and "Traceback (most recent call last)" not in said:
        return said.splitlines()[-1]
    message = _("Trikon stopped as it was starting. Open it again; if that fails, the reason is in %(file)s.")
    return message % {"file": _errors_file()}


def _answers(site: RunningSite) -> bool:
    connection = HTTPConnection(urlsplit(site.url).netloc, timeout=10)
    try:
        connection.request("GET", "/healthz")
        connection.getresponse().read()
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
    return True


def stop() -> None:
    """Returns once the process has ended, so that an installer may replace its files."""
    process, deadline = None, time.monotonic() + STOP_SECONDS
    while running.is_folder_in_use() or (process and is_alive(process)):
        if time.monotonic() > deadline:
            raise Refused(_("Trikon did not stop. Restart the computer, and try again."))
        if not process and (site := running.announced_site()):
            with suppress(psutil.Error):
                process = psutil.Process(site.pid)
            running.ask_to_stop()
        time.sleep(LOOK_SECONDS)
