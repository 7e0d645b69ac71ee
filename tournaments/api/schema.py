"""The OpenAPI schema, and the page that shows it."""

import json
import threading
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.endpoints import BaseView
from tournaments.api.permissions import ANYONE

INFO = {
    "title": "Trikon",
    "version": "1",
    "description": (
        "A card club's players, seasons, tournaments, tables and chips.\n\n"
        "Send a token as `Authorization: Bearer …`, or sign in to the site. "
        "Every error is `{code, message}`, and its `code` is stable. "
        "Fields, routes and values of enumerations may be added to version 1; none is removed or renamed."
    ),
}


# drf-spectacular loads its extensions on first use, and fails if two threads do so at once.
_generating = threading.Lock()


def openapi() -> dict[str, Any]:
    with _generating:
        return _generate()


@cache
def _generate() -> dict[str, Any]:
    # The models' help texts are translated, but the schema is cached for all readers.
    with translation.override("en"):
        schema: dict[str, Any] = json.loads(JSONRenderer().render(SchemaGenerator().get_schema(public=True)))
    schema["info"] = INFO
    for name, component in schema["components"]["schemas"].items():
        # drf-spectacular would describe it with its base serializer's docstring.
        component.pop("description", None)
        if name.endswith("Request"):
            component["additionalProperties"] = False
    schema["components"]["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer"},
        "session": {"type": "apiKey", "in": "cookie", "name": settings.SESSION_COOKIE_NAME},
    }
    return schema


class SchemaView(BaseView):
    schema = None
    method_permissions = {"get": ANYONE}

    def get(self, request: Request) -> Response:
        return Response(openapi())


@require_safe
def docs_page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
