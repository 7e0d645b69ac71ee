"""Real races. Use with `transactional_db`, since each thread has a connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connections

from league.refusals import Refused


def race(*functions, expected=Refused):
    """Start the functions at one instant, and return what each returned, in order.

    An `expected` exception is returned in place of a result. Any other, such as a deadlock, is raised.
    PostgreSQL's pool has room for 15 at once.
    """
    start = threading.Barrier(len(functions))

    def run(function):
        try:
            connections["default"].ensure_connection()
            start.wait(30)
            return function()
        except expected as error:
            return error
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(functions)) as threads:
        return list(threads.map(run, functions))
