"""With this folder on PYTHONPATH, a process's clock is out by the seconds in the file CLOCK_SHIFT_FILE.

A second number there is the `time.monotonic` at which all processes are to take the step.
"""

import os
import threading
import time
from pathlib import Path

import time_machine

FILE = Path(os.environ["CLOCK_SHIFT_FILE"])
shift = int((FILE.read_text() or "0").split()[0])
clock = time_machine.travel(time.time() + shift).start()
time.time()  # It starts to run at its first reading.


def follow():
    global shift
    while True:
        wanted, at, *_rest = [*(FILE.read_text().split() or [shift]), 0]
        time.sleep(max(0, float(at) - time.monotonic()))
        clock.shift(int(wanted) - shift)
        shift = int(wanted)
        time.sleep(0.05)


def start():
    threading.Thread(target=follow, daemon=True).start()


start()
os.register_at_fork(after_in_child=start)
