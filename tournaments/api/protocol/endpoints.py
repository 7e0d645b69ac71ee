"""Turning operations into views."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from league.players.club import current_club
from league.refusals import Refused
from tournaments.api.protocol.access import BearerToken, Pace, Session, Who, admit
from tournaments.api.protocol.describing import describe
from tournaments.api.protocol.errors import answer_error
from tournaments.api.protocol.operations import Operation
from tournaments.api.protocol.parsing import BoundedJSON


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    authentication_classes = [BearerToken, Session]
    permission_classes = []
    throttle_classes = [Pace]
    parser_classes = [BoundedJSON]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = AlwaysJSON
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    callers: dict[str, Who] = {}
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
