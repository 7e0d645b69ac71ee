"""Turning operations into views, each with its entry in the OpenAPI schema."""

import inspect
from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import exceptions
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from league.players.club import current_club
from league.refusals import Refused
from tournaments.api import idempotency
from tournaments.api.errors import ErrorSerializer, answer_error
from tournaments.api.operations import Operation
from tournaments.api.parsers import BoundedJSONParser
from tournaments.api.permissions import Permission, Session, Throttle, TokenAuthentication, admit

READ_ERRORS = {
    400: "The request is wrong.",
    401: "No token, or one that does not work.",
    403: "This caller may not do that.",
    404: "There is no such thing, or this caller may not know of it.",
    409: "It cannot be done as things stand.",
    429: "Too many requests.",
    503: "The site cannot work just now.",
}
WRITE_ERRORS = READ_ERRORS | {
    413: "The body is too large.",
    415: "The body is not JSON.",
    422: "The idempotency key was used for a different request.",
}


def describe(one: Operation, method: str) -> Any:
    summary, _gap, more = inspect.cleandoc(one.function.__doc__ or "").partition("\n\n")
    parameters: list[Any] = [one.query_shape] if one.query_shape().fields else []
    if method != "get":
        key = OpenApiParameter(
            idempotency.HEADER,
            {"type": "string", "pattern": "^[!-~]{1,64}$"},
            OpenApiParameter.HEADER,
            required=one.needs_key,
            description="New for each request, and the same for a retry of it, which gets the first answer.",
        )
        parameters.append(key)
    errors = READ_ERRORS if method == "get" else WRITE_ERRORS
    responses = {status: OpenApiResponse(ErrorSerializer, words) for status, words in sorted(errors.items())}
    ways_in: list[Any] = [{"token": []}, {"session": []}, *([{}] if one.who.visitors else [])]
    return extend_schema(
        operation_id=one.function.__name__,
        summary=summary.rstrip("."),
        description=f"{more}\n\nFor {one.who.words}.".strip(),
        tags=[one.function.__module__.rpartition(".")[2].replace("_", " ")],
        parameters=parameters,
        request=one.takes,
        responses={one.status: OpenApiResponse(one.answer_shape, "Done."), **responses},
        auth=ways_in,
    )


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    authentication_classes = [TokenAuthentication, Session]
    permission_classes = []
    throttle_classes = [Throttle]
    parser_classes = [BoundedJSONParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = AlwaysJSON
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    callers: dict[str, Permission] = {}
    """By method. One that is not named here is closed to everyone."""

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        # The site's own members-only gate knows no tokens, and answers with a redirect.
        return login_not_required(super().as_view(**options))

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        method = "get" if request.method == "HEAD" else str(request.method).lower()
        if method not in self.callers:
            raise exceptions.MethodNotAllowed(method)
        if not current_club().pk:
            raise Refused(_("This club is not set up yet. Open the site and set it up first."), "not_set_up")
        try:
            self.perform_authentication(request)
        finally:
            # A wrong token counts against its address, as any visitor's request does.
            self.check_throttles(request)
        admit(request, self.callers[method])

    def get_exception_handler(self) -> Callable[..., Response | None]:
        return answer_error

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "no-store"}


class NoSuchAddress(Endpoint):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise Http404


def route(address: str, **operations: Operation) -> URLPattern:
    """One address, with an operation for each method that it takes."""
    members: dict[str, Any] = {"callers": {method: one.who for method, one in operations.items()}}
    for method, one in operations.items():
        members[method] = describe(one, method)(_handler(one))
    name = next(iter(operations.values())).function.__name__
    view: type[Endpoint] = type(name, (Endpoint,), members)
    serve: Callable[..., Response] = view.as_view()
    return path(address, serve, name=name)


def _handler(one: Operation) -> Callable[..., Response]:
    def handle(_view: Endpoint, request: Request, **ids: int) -> Response:
        return one.run(request, **ids)

    return handle
