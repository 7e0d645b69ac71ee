"""A counter on the terminal, for work that takes long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, counting them on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    if total is None and isinstance(items, Sized):
        total = len(items)
    line, shown_at = "", 0.0
    try:
        for done, item in enumerate(items):
            if time.monotonic() - shown_at > 0.1:
                line = f"{label}: {done}/{total}" if total else f"{label}: {done}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
                shown_at = time.monotonic()
            yield item
    finally:
        print("\r" + " " * len(line) + "\r", end="", file=sys.stderr, flush=True)
