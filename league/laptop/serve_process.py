"""`trikon serve` as another process: the launcher starts one, and so does the desk's rehearsal."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import psutil

from league.disk import create_private

PACKAGES = Path(__file__).resolve().parents[2]


def start_serve(
    options: Sequence[str], variables: Mapping[str, str], *, errors: Path, detached: bool = False
) -> "subprocess.Popen[bytes]":
    """It has no window. If `detached`, Ctrl-C in this process's terminal does not reach it."""
    python = [sys.executable, *(["-I"] if sys.flags.isolated else []), "-m", "league.site.cli"]
    flags: dict[str, Any] = {"start_new_session": detached}
    if sys.platform == "win32":
        own_group = subprocess.CREATE_NEW_PROCESS_GROUP if detached else 0
        flags = {"creationflags": subprocess.CREATE_NO_WINDOW | own_group}
    create_private(errors)
    with errors.open("wb") as file:
        return subprocess.Popen(
            [*python, "serve", *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=file,
            cwd=PACKAGES,
            env={**os.environ, **variables},
            **flags,
        )


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
