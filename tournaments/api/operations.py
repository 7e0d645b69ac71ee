"""An operation is a plain function with a declaration, which both runs it and describes it in the schema."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import Http404
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.api import idempotency
from tournaments.api.fields import LARGEST_ID, FiltersSerializer, InputSerializer
from tournaments.api.models import Token
from tournaments.api.pagination import PagingSerializer, page_of, page_serializer
from tournaments.api.permissions import Permission, is_member
from tournaments.tables.presence import Device, browser_of

Shape = type[Serializer]
PAGING = ("limit", "offset")


@dataclass(frozen=True)
class Call:
    """One request, checked."""

    request: Request
    body: dict[str, Any]
    filters: dict[str, Any]
    key: str

    @property
    def by(self) -> User:
        """Never None, which a use case would take for the site itself."""
        if not self.request.user.is_authenticated:
            raise exceptions.NotAuthenticated
        return self.request.user

    @property
    def player_id(self) -> int | None:
        return self.by.player_id if is_member(self.request.user) else None

    @property
    def device(self) -> Device | None:
        token = self.request.auth
        if isinstance(token, Token):
            return Device(f"token:{token.pk}", token.user, token.read_only)
        return browser_of(self.request)

    def holds(self, *roles: Role) -> bool:
        """With no roles given, any."""
        return has_role(self.request.user, *(roles or Role))


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    who: Permission
    takes: Shape | None = None
    filters: type[FiltersSerializer] | None = None
    gives: Shape | None = None
    lists: Shape | None = None
    creates: bool = False
    needs_key: bool = False
    """It can move chips or cards, so it must come with an idempotency key."""
    first: Callable[..., None] | None = None
    """Slow work that must not hold the transaction open."""

    @property
    def answer_shape(self) -> Shape | None:
        return page_serializer(self.lists) if self.lists else self.gives

    @property
    def query_shape(self) -> type[FiltersSerializer]:
        return self.filters or (PagingSerializer if self.lists else FiltersSerializer)

    @property
    def status(self) -> int:
        return 201 if self.creates else 200 if self.answer_shape else 204

    def run(self, request: Request, **ids: int) -> Response:
        if any(pk > LARGEST_ID for pk in ids.values()):
            raise Http404
        call = self._read(request)

        def work() -> Any:
            result = self.function(call, **ids)
            if self.answer_shape is None:
                return None
            shown = page_of(request, result) if self.lists else result
            return self.answer_shape(shown, context={"call": call}).data

        if self.first:
            self.first(**ids)
        answer, replayed = idempotency.once(request, call.by, call.key, work) if call.key else (work(), False)
        return Response(answer, self.status, headers={idempotency.REPLAYED: "true"} if replayed else None)

    def _read(self, request: Request) -> Call:
        query = self.query_shape(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        filters = {name: value for name, value in query.validated_data.items() if name not in PAGING}
        if request.method in ("GET", "HEAD"):
            return Call(request, {}, filters, "")
        key = idempotency.key_of(request, required=self.needs_key)
        body = (self.takes or InputSerializer)(data=dict(request.data), partial=request.method == "PATCH")
        body.is_valid(raise_exception=True)
        return Call(request, dict(body.validated_data), filters, key)


def operation(who: Permission, **declared: Any) -> Callable[[Callable[..., Any]], Operation]:
    """The function's name and docstring become the operation's id and description."""
    return lambda function: Operation(function, who, **declared)
