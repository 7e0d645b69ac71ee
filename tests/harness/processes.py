"""Starting a program, waiting for something, and making sure that the program ends."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what="the condition", timeout=120):
    """Returns the condition's first true value. The timeout only stops a broken test from hanging."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return value


def clean_environment(**variables):
    """This process's environment, without whatever would point a child at other data or settings."""
    ours = ("TRIKON_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "CELERY_", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    # Not an address, so no test can reach Telegram itself.
    kept["TRIKON_TELEGRAM_API"] = "nowhere:"
    # With no desktop, a site on Linux does not ask the real machine to stay awake.
    kept |= {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
    return kept | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1", "LC_ALL": "C.UTF-8"} | variables


class Process:
    def __init__(self, command, log, env=None, cwd=ROOT, fork=None):
        """`fork(command, env, stdout, stderr)` starts it in place of `subprocess.Popen`."""
        self.log = log
        with log.open("wb") as file:
            if fork:
                self.popen = fork(command, env, log, log)
            else:
                self.popen = subprocess.Popen(
                    command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.STDOUT
                )
        self.pid = self.popen.pid

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def wait_for_output(self, text):
        wait_until(lambda: text in self.output or self.popen.poll() is not None, repr(text))
        assert text in self.output, f"It ended with status {self.popen.returncode}:\n{self.output}"

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.popen.terminate()
        return self.popen.wait(30)

    def kill(self):
        """End it and its children at once, as a power cut would."""
        if self.popen.poll() is None:
            for process in [psutil.Process(self.pid), *psutil.Process(self.pid).children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.popen.wait()
