"""What the web process does for a laptop, on its event loop."""

import asyncio
import signal

from league.laptop import running

LOOK_SECONDS = 0.25


async def stop_when_asked() -> None:
    while not running.is_asked_to_stop():
        await asyncio.sleep(LOOK_SECONDS)
    signal.raise_signal(signal.SIGTERM)
