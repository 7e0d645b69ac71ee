"""Limits on what one address may ask for without signing in."""

import threading
import time

from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _

from league.refusals import Refused

_counting = threading.Lock()


def ratelimit(request: HttpRequest, what: str, *, most: int, seconds: int) -> None:
    """Count one try, and refuse it if there were too many.

    The count is in this process's memory, so no address is stored. Each caller also has a limit of its
    own in the database, which holds across processes and addresses.
    """
    key = f"ratelimit:{what}:{request.META.get('REMOTE_ADDR', '')}"
    with _counting:
        now = time.monotonic()
        tries = [at for at in cache.get(key, []) if at > now - seconds]
        if len(tries) >= most:
            raise Refused(_("That is many tries in a short time. Wait a few minutes."), "too_often")
        cache.set(key, [*tries, now], seconds)
