"""Static files: served from where they lie, with no step to collect them, and then from memory."""

import hashlib
import re
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest
from whitenoise.middleware import WhiteNoiseMiddleware

from league.live.stream import Message
from league.site.lanes import LaneResponse

FOR_GOOD = "public, max-age=31536000, immutable"
VERSION = re.compile(rb"v=[0-9a-f]+")
GZIP = re.compile(rb"\bgzip\b")
ASKS_FOR_LESS = (b"range", b"if-")


# Static files, served from where they lie, so that there is no step to collect them.
# An address carries a digest of its file. Phones keep such a file for good, and an upgrade changes it.


@lru_cache(maxsize=2048)
def digest(name: str) -> str:
    found = finders.find(name)
    if not found or not Path(found).is_file():
        return ""
    return hashlib.sha256(Path(found).read_bytes()).hexdigest()[:10]


class AssetStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        version = digest(name) if name else ""
        return super().url(name) + (f"?v={version}" if version else "")


class AssetMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def serve(self, static_file: Any, request: HttpRequest) -> Any:
        # Compression weakens the ETag, and WhiteNoise compares it letter by letter.
        if etag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")
        response = super().serve(static_file, request)
        if request.GET.get("v") == digest(request.path.removeprefix(self.static_prefix)):
            response["Cache-Control"] = FOR_GOOD
        return response


def is_plain_asset(scope: Message) -> bool:
    """A whole file, asked for by an address that carries its digest and nothing else."""
    return (
        scope["path"].startswith(settings.STATIC_URL)
        and scope["method"] == "GET"
        and VERSION.fullmatch(scope["query_string"]) is not None
        and not any(name.startswith(ASKS_FOR_LESS) for name, _value in scope["headers"])
    )


class KeptAssets:
    """Keeps only what Django said a phone may keep for good, so the files that exist bound its size."""

    def __init__(self, ask_django: Callable[[Message], Awaitable[LaneResponse]]) -> None:
        self.ask_django = ask_django
        self.kept: dict[tuple[object, ...], LaneResponse] = {}

    async def answer(self, scope: Message) -> LaneResponse:
        headers = dict(scope["headers"])
        gzip = GZIP.search(headers.get(b"accept-encoding", b"")) is not None
        secure = (scope["scheme"] == "https", headers.get(b"x-forwarded-proto") == b"https")
        key = (scope["path"], scope["query_string"], gzip, secure)
        if answer := self.kept.get(key):
            return answer
        answer = await self.ask_django(scope)
        if answer.status == 200 and (b"cache-control", FOR_GOOD.encode()) in answer.headers:
            self.kept[key] = answer
        return answer
