"""The 500 handler and other error responses. They must work without the database."""

import sys
from contextlib import AbstractContextManager

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from django.views import defaults

from league.disk import disk_is_full


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, wherever that was raised."""
    error = sys.exception()
    with request_language(request):
        if disk_is_full(error):
            message = _("The site's disk is full; nothing is lost, so ask the organiser to free some space.")
            return error_response(request, 503, "disk_full", message)
        if isinstance(error, OperationalError | InterfaceError):
            message = _("The site cannot reach its database; nothing is lost, so try again in a moment.")
            return error_response(request, 503, "database_away", message)
        if request.path.startswith("/api/"):
            message = _("The site failed at this request. Try again, and tell the organiser if it goes on.")
            return error_response(request, 500, "server_error", message)
        return defaults.server_error(request)


def request_language(request: HttpRequest) -> AbstractContextManager[None]:
    chosen = getattr(request, "LANGUAGE_CODE", None) or translation.get_language_from_request(request)
    return translation.override(chosen)


def error_response(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    headers = {"Cache-Control": "no-store"} | ({"Retry-After": "5"} if status == 503 else {})
    if request.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"code": code, "message": message}, status=status, headers=headers)
    page = render_to_string("trouble.html", {"sentence": message})
    return HttpResponse(page, status=status, headers=headers)
