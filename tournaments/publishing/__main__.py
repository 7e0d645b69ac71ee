"""Makes the host's copy for `sending`, in a process that gives way to the site's."""

import gc
import os
import sys

import django
import psutil

if __name__ == "__main__":
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        psutil.Process().nice(max(10, os.nice(0)))
    # Most objects here last to the end, and the collector would go through them again and again.
    gc.set_threshold(100_000)
    django.setup()
    from tournaments.publishing.static_copy import copy_lock, make_copy

    # The process of a Trikon that was killed may still be at work.
    with copy_lock("host"):
        make_copy("host", sys.argv[1], standings_first="--standings-first" in sys.argv)
    # Nor need it go through them as the process ends.
    gc.freeze()
