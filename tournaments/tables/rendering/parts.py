"""Parts of a table that seldom change, drawn from their templates once.

A table is drawn at every move, and Django's templates cost more than the move itself. So what does
change with each move, the seats and the dock's head, is put together in Python from parts like these.
"""

from collections.abc import Hashable
from functools import lru_cache

from django.template.loader import render_to_string


@lru_cache(maxsize=4096)
def part(name: str, language: str, **values: Hashable) -> str:
    """`tables/NAME.html`, which must depend on nothing but these values and the active language."""
    return render_to_string(f"tables/{name}.html", values)
