"""Static files: served from the apps' folders with no `collectstatic`, and then cached in memory.

A file's URL carries a digest of its contents, so browsers may cache it for ever and an upgrade changes it.
"""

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

CACHE_FOREVER = "public, max-age=31536000, immutable"
VERSION = re.compile(rb"v=[0-9a-f]+")
GZIP = re.compile(rb"\bgzip\b")
PARTIAL_REQUEST_HEADERS = (b"range", b"if-")


@lru_cache(maxsize=2048)
def digest(name: str) -> str:
    found = finders.find(name)
    if not found or not Path(found).is_file():
        return ""
    return hashlib.sha256(Path(found).read_bytes()).hexdigest()[:10]


class AssetStorage(StaticFilesStorage):
    @lru_cache(maxsize=2048)  # noqa: B019 - Django keeps one storage for the life of the process.
    def url(self, name: str | None) -> str:
        version = digest(name) if name else ""
        return super().url(name) + (f"?v={version}" if version else "")


class AssetMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def serve(self, static_file: Any, request: HttpRequest) -> Any:
        # GZipMiddleware makes the ETag weak (W/), and WhiteNoise would then never match it.
        if etag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")
        response = super().serve(static_file, request)
        if request.GET.get("v") == digest(request.path.removeprefix(self.static_prefix)):
            response["Cache-Control"] = CACHE_FOREVER
        return response


def is_plain_asset(scope: Message) -> bool:
    """A whole file, asked for by an address that carries its digest and nothing else."""
    return (
        scope["path"].startswith(settings.STATIC_URL)
        and scope["method"] == "GET"
        and VERSION.fullmatch(scope["query_string"]) is not None
        and not any(name.startswith(PARTIAL_REQUEST_HEADERS) for name, _value in scope["headers"])
    )


class AssetCache:
    """Caches only responses marked `CACHE_FOREVER`, so it cannot grow beyond the files that exist."""

    def __init__(self, fetch: Callable[[Message], Awaitable[LaneResponse]]) -> None:
        self.fetch = fetch
        self.responses: dict[tuple[object, ...], LaneResponse] = {}

    async def answer(self, scope: Message) -> LaneResponse:
        headers = dict(scope["headers"])
        gzip = GZIP.search(headers.get(b"accept-encoding", b"")) is not None
        secure = (scope["scheme"] == "https", headers.get(b"x-forwarded-proto") == b"https")
        key = (scope["path"], scope["query_string"], gzip, secure)
        if answer := self.responses.get(key):
            return answer
        answer = await self.fetch(scope)
        if answer.status == 200 and (b"cache-control", CACHE_FOREVER.encode()) in answer.headers:
            self.responses[key] = answer
        return answer
