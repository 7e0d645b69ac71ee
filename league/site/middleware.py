"""Middleware: the content security policy, compression, and `/healthz`."""

from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils import timezone

from league.live.heartbeat import STALE_AFTER, read_heartbeat

View = Callable[[HttpRequest], HttpResponseBase]
# Inline styles place seats round a table and size the bars of charts. Scripts are never inline.
POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
)
TEXT_TYPES = ("text/", "application/json", "image/svg+xml")


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class CompressText(GZipMiddleware):
    """Skips binary types, and 206 responses, whose byte ranges refer to the uncompressed file."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code == 200 and response.get("Content-Type", "").startswith(TEXT_TYPES):
            return super().process_response(request, response)
        return response


def health_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        return health() if request.path in ("/healthz", "/healthz/") else get_response(request)

    return middleware


def health() -> JsonResponse:
    try:
        database, swept_at = True, read_heartbeat().swept_at
    except Error:
        database, swept_at = False, None
    age = round((timezone.now() - swept_at).total_seconds(), 1) if swept_at else None
    ok = age is not None and abs(age) <= STALE_AFTER.total_seconds()
    return JsonResponse(
        {"ok": ok, "database": database, "sweep_age_seconds": age},
        status=200 if ok else 503,
        headers={"Cache-Control": "no-store"},
    )
