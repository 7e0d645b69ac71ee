"""Keeping the computer and its screen from sleeping. Each way ends with this process, however that ends."""

import os
import subprocess
import sys
import time
from contextlib import suppress

from league import hooks
from league.live.room import room

AFTER_PHONE_SECONDS = 30 * 60
"""So that it also stays awake while people arrive, and between two nights."""
ES_CONTINUOUS, ES_SYSTEM_REQUIRED, ES_DISPLAY_REQUIRED = 0x80000000, 0x1, 0x2


def is_needed() -> bool:
    return time.monotonic() - room.phone_seen_at < AFTER_PHONE_SECONDS or hooks.is_play_on()


def inhibitor_command() -> list[str] | None:
    """`cat` ends when its input closes. None for a Linux with no desktop, which never sleeps by itself."""
    if sys.platform == "darwin":
        return ["caffeinate", "-d", "-i", "cat"]
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return ["systemd-inhibit", "--what=idle:sleep", "--who=Trikon", "--why=A night is in play", "cat"]
    return None


class SleepBlocker:
    def __init__(self) -> None:
        self.has_failed = False
        self.inhibitor: subprocess.Popen[bytes] | None = None

    def set(self, awake: bool) -> None:
        """Call it again and again, always from one thread: Windows keeps the request with the thread."""
        if sys.platform == "win32":
            import ctypes

            # With Modern Standby, a laptop sleeps as soon as its screen is off.
            flags = ES_CONTINUOUS | (ES_SYSTEM_REQUIRED | ES_DISPLAY_REQUIRED if awake else 0)
            is_set = ctypes.windll.kernel32.SetThreadExecutionState(ctypes.c_uint(flags))
            self.has_failed = awake and not is_set
        elif awake:
            self._hold()
        else:
            self._release()

    def _hold(self) -> None:
        if self.inhibitor:
            self.has_failed = self.inhibitor.poll() is not None
        elif command := inhibitor_command():
            try:
                self.inhibitor = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
                )
            except OSError:
                self.has_failed = True

    def _release(self) -> None:
        if self.inhibitor:
            with suppress(subprocess.TimeoutExpired):
                self.inhibitor.communicate(timeout=1)
        self.inhibitor, self.has_failed = None, False


sleep_blocker = SleepBlocker()
