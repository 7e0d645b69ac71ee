"""Starting Django."""

import atexit
import gc

import django
from django.db import connections


def load_django() -> None:
    """What it loads stays to the end, so the garbage collector need not walk it, then or at exit."""
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()
    # No collection will close it now, and only a closed SQLite database is whole in its one file.
    atexit.register(connections.close_all)
