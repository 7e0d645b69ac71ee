"""With this folder on PYTHONPATH, a process's clock is out by the seconds in the file CLOCK_SHIFT_FILE."""

import os
import threading
import time
from pathlib import Path

import time_machine

FILE = Path(os.environ["CLOCK_SHIFT_FILE"])
shift = int(FILE.read_text())
clock = time_machine.travel(time.time() + shift).start()
time.time()  # It starts to run at its first reading.


def follow():
    global shift
    while True:
        wanted = int(FILE.read_text() or shift)
        clock.shift(wanted - shift)
        shift = wanted
        time.sleep(0.05)


def start():
    threading.Thread(target=follow, daemon=True).start()


start()
os.register_at_fork(after_in_child=start)
