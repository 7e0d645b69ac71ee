"""Pages of a list that grows at its head, cut so that a new row changes only the first page."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, QuerySet


def history_page(latest_first: QuerySet[Any], size: int, number: str | None) -> Page[Any]:
    """Pages are filled from the oldest row, and the first also takes what is left over.

    A later page reads nothing that a new row alters, not even the count, so its published copy stays good.
    """
    count = latest_first.aggregate(pages=Count("*") / size)["pages"] or 1
    pages = Paginator(range(count), 1)
    wanted = pages.get_page(number).number
    start = (count - wanted) * size
    rows = latest_first.reverse()[start : None if wanted == 1 else start + size]
    return Page(list(rows)[::-1], wanted, pages)
