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
from tournaments.api import operations as api_operations
from tournaments.api.errors import ErrorSerializer, exception_handler
from tournaments.api.operations import Operation
from tournaments.api.parsers import BoundedJSONParser
from tournaments.api.permissions import (
    Permission,
    SessionAuthentication,
    Throttle,
    TokenAuthentication,
    check_permission,
)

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


def schema_decorator(operation: Operation, method: str) -> Any:
    summary, _gap, more = inspect.cleandoc(operation.function.__doc__ or "").partition("\n\n")
    parameters: list[Any] = [operation.query_serializer] if operation.query_serializer().fields else []
    if method != "get":
        key = OpenApiParameter(
            api_operations.HEADER,
            {"type": "string", "pattern": "^[!-~]{1,64}$"},
            OpenApiParameter.HEADER,
            required=operation.needs_key,
            description="New for each request, and the same for a retry of it, which gets the first answer.",
        )
        parameters.append(key)
    errors = READ_ERRORS if method == "get" else WRITE_ERRORS
    responses = {status: OpenApiResponse(ErrorSerializer, text) for status, text in sorted(errors.items())}
    auth: list[Any] = [
        {"token": []},
        {"session": []},
        *([{}] if operation.permission.allows_visitors else []),
    ]
    return extend_schema(
        operation_id=operation.function.__name__,
        summary=summary.rstrip("."),
        description=f"{more}\n\nFor {operation.permission.description}.".strip(),
        tags=[operation.tag or operation.function.__module__.rpartition(".")[2]],
        parameters=parameters,
        request=operation.request,
        responses={operation.status: OpenApiResponse(operation.response_serializer, "Done."), **responses},
        auth=auth,
    )


class JSONOnlyNegotiation(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class BaseView(APIView):
    authentication_classes = [TokenAuthentication, SessionAuthentication]
    permission_classes = []
    throttle_classes = [Throttle]
    parser_classes = [BoundedJSONParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = JSONOnlyNegotiation
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    method_permissions: dict[str, Permission] = {}
    """A method that is not listed here is answered with 405."""

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        # The members-only middleware would redirect a caller with a token. `check_permission` covers it.
        return login_not_required(super().as_view(**options))

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        method = "get" if request.method == "HEAD" else str(request.method).lower()
        if method not in self.method_permissions:
            raise exceptions.MethodNotAllowed(method)
        if not current_club().pk:
            raise Refused(_("This club is not set up yet. Open the site and set it up first."), "not_set_up")
        try:
            self.perform_authentication(request)
        finally:
            # A wrong token counts against its address, as any visitor's request does.
            self.check_throttles(request)
        check_permission(request, self.method_permissions[method])

    def get_exception_handler(self) -> Callable[..., Response | None]:
        return exception_handler

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "no-store"}


class NotFoundView(BaseView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise Http404


def route(address: str, **operations: Operation) -> URLPattern:
    """One address, with an operation for each method that it takes."""
    attributes: dict[str, Any] = {
        "method_permissions": {method: operation.permission for method, operation in operations.items()}
    }
    for method, operation in operations.items():
        attributes[method] = schema_decorator(operation, method)(_handler(operation))
    name = next(iter(operations.values())).function.__name__
    view: type[BaseView] = type(name, (BaseView,), attributes)
    serve: Callable[..., Response] = view.as_view()
    return path(address, serve, name=name)


def _handler(operation: Operation) -> Callable[..., Response]:
    def handle(_view: BaseView, request: Request, **ids: int) -> Response:
        return operation.run(request, **ids)

    return handle
