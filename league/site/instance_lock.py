"""One site to a folder."""

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock, Timeout

from league.commands import cannot_write
from league.disk import PRIVATE
from league.refusals import Refused


def claim_folder() -> BaseFileLock:
    """Two sites on one folder would each have a hub, and neither would hear of the other's moves."""
    lock = FileLock(settings.TRIKON_HOME / "serve.lock", mode=PRIVATE, blocking=False)
    try:
        settings.TRIKON_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise Refused(
            _("Trikon is already running on %(folder)s; use that one, or stop it first.")
            % {"folder": settings.TRIKON_HOME}
        ) from error
    except OSError as error:
        raise cannot_write(settings.TRIKON_HOME, error) from error
    return lock
