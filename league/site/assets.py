"""Static files, served from where they lie, so that there is no step to collect them.

An address carries a digest of its file. Phones keep such a file for good, and an upgrade changes it.
"""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest
from whitenoise.middleware import WhiteNoiseMiddleware

FOR_GOOD = "public, max-age=31536000, immutable"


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
