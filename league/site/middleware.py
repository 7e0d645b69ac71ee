"""What guards every request: limits on its body, the content security policy, compression, and `/healthz`."""

import asyncio
import re
from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils import timezone
from django.utils.translation import gettext as _

from league.live.clocks import STALE_AFTER, read_heartbeat
from league.live.stream import Message, Receive
from league.players.one_time_links import is_setup_token
from league.site.error_views import error_response, request_language

View = Callable[[HttpRequest], HttpResponseBase]
# Inline styles place seats round a table and size the bars of charts. Scripts are never inline.
POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
)
TEXT_TYPES = ("text/", "application/json", "image/svg+xml")
MEGABYTE = 2**20
MAX_BYTES = MEGABYTE
MAX_DESK_BYTES = 8 * MEGABYTE
"""Staff upload spreadsheets."""
MAX_BACKUP_BYTES = 512 * MEGABYTE
RESTORE_PATH = re.compile(r"/setup/(\w+)/restore/")
BODY_SECONDS = 60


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


def max_body_bytes(path: str) -> int:
    if (restoring := RESTORE_PATH.fullmatch(path)) and is_setup_token(restoring[1]):
        return MAX_BACKUP_BYTES
    return MAX_DESK_BYTES if path.startswith("/admin/") else MAX_BYTES


def limit_size(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        length, limit = request.META.get("CONTENT_LENGTH", ""), max_body_bytes(request.path)
        if not str(length).isdecimal() or int(length) <= limit:
            return get_response(request)
        with request_language(request):
            sentence = _("That is more than the %(most)s MB that this page takes. Send something smaller.")
            return error_response(request, 413, "too_large", sentence % {"most": limit // MEGABYTE})

    return middleware


async def receive_body(scope: Message, receive: Receive) -> bytes | None:
    """Read the body before a thread is taken, which a slow client would hold. None on timeout or disconnect.

    A body past the limit is left unread, and its length is passed on for `limit_size` to refuse.
    """
    limit = max_body_bytes(scope["path"])
    if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
        return b""
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more and len(body) <= limit:
                message = await receive()
                if message["type"] != "http.request":
                    return None
                body += message.get("body", b"")
                more = message.get("more_body", False)
    except TimeoutError:
        return None
    if body:
        # A chunked body has no Content-Length, and Django would ignore it.
        kept = [pair for pair in scope["headers"] if pair[0] not in (b"content-length", b"transfer-encoding")]
        scope["headers"] = [*kept, (b"content-length", b"%d" % len(body))]
    return bytes(body)
