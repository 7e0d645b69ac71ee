"""Answering in one sentence when the site itself cannot do its work. Nothing here reads the database."""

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
    with visitors_language(request):
        if disk_is_full(error):
            sentence = _("The site's disk is full; nothing is lost, so ask the organiser to free some space.")
            return error_response(request, 503, "disk_full", sentence)
        if isinstance(error, OperationalError | InterfaceError):
            sentence = _("The site cannot reach its database; nothing is lost, so try again in a moment.")
            return error_response(request, 503, "database_away", sentence)
        if request.path.startswith("/api/"):
            sentence = _("The site failed at this request. Try again, and tell the organiser if it goes on.")
            return error_response(request, 500, "server_error", sentence)
        return defaults.server_error(request)


def visitors_language(request: HttpRequest) -> AbstractContextManager[None]:
    chosen = getattr(request, "LANGUAGE_CODE", None) or translation.get_language_from_request(request)
    return translation.override(chosen)


def error_response(request: HttpRequest, status: int, code: str, sentence: str) -> HttpResponse:
    headers = {"Cache-Control": "no-store"} | ({"Retry-After": "5"} if status == 503 else {})
    if request.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"code": code, "message": sentence}, status=status, headers=headers)
    page = render_to_string("trouble.html", {"sentence": sentence})
    return HttpResponse(page, status=status, headers=headers)
