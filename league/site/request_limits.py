"""Limits on a request body's size, and on the time that it may take to arrive."""

import asyncio

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from league.live.stream import Message, Receive
from league.site.error_views import error_response, request_language
from league.site.middleware import View

MEGABYTE = 2**20
MAX_BYTES = MEGABYTE
MAX_DESK_BYTES = 8 * MEGABYTE
"""Staff upload spreadsheets."""
BODY_SECONDS = 60


def max_body_bytes(path: str) -> int:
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
