"""Every list comes a page at a time, in one envelope."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

from tournaments.api.fields import FiltersSerializer

USUAL_PAGE, LARGEST_PAGE = 50, 200


class PagingSerializer(FiltersSerializer):
    limit = serializers.IntegerField(
        min_value=1, max_value=LARGEST_PAGE, help_text=f"Results on a page; {USUAL_PAGE} unless given."
    )
    offset = serializers.IntegerField(min_value=0, max_value=10**9, help_text="Results to skip.")


class Listing(NamedTuple):
    """For rows that need more read about them, which is then done for one page and all at once."""

    rows: QuerySet | Sequence
    complete: Callable[[list], Sequence] = list
    total: int | None = None
    """How many rows there are, where that is found more quickly than by counting them."""


class Pagination(LimitOffsetPagination):
    default_limit, max_limit = USUAL_PAGE, LARGEST_PAGE

    def __init__(self, total: int | None) -> None:
        self.total = total

    def get_count(self, queryset: QuerySet | Sequence) -> int:
        return super().get_count(queryset) if self.total is None else self.total


def page_of(request: Request, found: Any) -> dict[str, Any]:
    rows, complete, total = found if isinstance(found, Listing) else Listing(found)
    pages = Pagination(total)
    results = complete(pages.paginate_queryset(rows, request) or [])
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
    return type(f"{item.__name__}Page", (serializers.Serializer,), fields)
