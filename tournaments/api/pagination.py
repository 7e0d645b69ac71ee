"""Limit and offset pagination, used by every list."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

from tournaments.api.serializers import FiltersSerializer

DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE = 50, 200


class PagingSerializer(FiltersSerializer):
    limit = serializers.IntegerField(
        min_value=1,
        max_value=MAX_PAGE_SIZE,
        help_text=f"Results on a page; {DEFAULT_PAGE_SIZE} unless given.",
    )
    offset = serializers.IntegerField(min_value=0, max_value=10**9, help_text="Results to skip.")


class LazyList(NamedTuple):
    """Rows, with a function that loads the rest of their data for one page only."""

    rows: QuerySet | Sequence
    load_page: Callable[[list], Sequence] = list
    total: int | None = None
    """The number of rows, if the view has a quicker way to it than `COUNT`."""


class Pagination(LimitOffsetPagination):
    default_limit, max_limit = DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE

    def __init__(self, total: int | None) -> None:
        self.total = total

    def get_count(self, queryset: QuerySet | Sequence) -> int:
        return super().get_count(queryset) if self.total is None else self.total


def paginate(request: Request, found: Any) -> dict[str, Any]:
    rows, load_page, total = found if isinstance(found, LazyList) else LazyList(found)
    pages = Pagination(total)
    results = load_page(pages.paginate_queryset(rows, request) or [])
    links = {"next": pages.get_next_link(), "previous": pages.get_previous_link()}
    return {"count": pages.count, **links, "results": results}


@cache
def page_serializer(item: type[serializers.Serializer]) -> type[serializers.Serializer]:
    fields = {
        "count": serializers.IntegerField(help_text="On all pages together."),
        "next": serializers.CharField(allow_null=True, help_text="The next page's address."),
        "previous": serializers.CharField(allow_null=True),
        "results": item(many=True),
    }
    return type(f"{item.__name__.removesuffix('Serializer')}Page", (serializers.Serializer,), fields)
