"""Parts of a table that seldom change, drawn from their templates once.

A table is drawn at every move, and Django's templates cost more than the move itself. So what does
change with each move, the seats and the dock's head, is put together in Python from parts like these.
"""

from collections.abc import Hashable
from functools import lru_cache

from django.template.loader import render_to_string


@lru_cache(maxsize=4096)
def render_cached(name: str, language: str, **values: Hashable) -> str:
    """Render `tables/NAME.html`, which may depend only on these values and the active language.

    A table is rendered at every move, and Django's templates cost more than the move itself. So what
    changes with each move is joined in Python, from small templates that are cached here.
    """
    return render_to_string(f"tables/{name}.html", values)
