"""How large a request may be, and receiving it whole before a thread is given to it."""

import asyncio

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from league.live.stream import Message, Receive
from league.site.error_views import error_response, visitors_language
from league.site.middleware import View

MEGABYTE = 2**20
MAX_BYTES = MEGABYTE
MAX_DESK_BYTES = 8 * MEGABYTE
"""Staff upload spreadsheets."""
BODY_SECONDS = 60


def most_bytes(path: str) -> int:
    return MAX_DESK_BYTES if path.startswith("/admin/") else MAX_BYTES


def limit_size(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        length, most = request.META.get("CONTENT_LENGTH", ""), most_bytes(request.path)
        if not str(length).isdecimal() or int(length) <= most:
            return get_response(request)
        with visitors_language(request):
            sentence = _("That is more than the %(most)s MB that this page takes. Send something smaller.")
            return error_response(request, 413, "too_large", sentence % {"most": most // MEGABYTE})

    return middleware


async def receive_whole(scope: Message, receive: Receive) -> bytes | None:
    """A few phones on a weak signal would otherwise hold every thread. None if the sender gave up.

    A body past the limit is left unread, and its length is passed on for `limit_size` to refuse.
    """
    most = most_bytes(scope["path"])
    if int(dict(scope["headers"]).get(b"content-length", 0)) > most:
        return b""
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more and len(body) <= most:
                message = await receive()
                if message["type"] != "http.request":
                    return None
                body += message.get("body", b"")
                more = message.get("more_body", False)
    except TimeoutError:
        return None
    if body:
        # Django reads no body of unstated length.
        kept = [pair for pair in scope["headers"] if pair[0] not in (b"content-length", b"transfer-encoding")]
        scope["headers"] = [*kept, (b"content-length", b"%d" % len(body))]
    return bytes(body)
