"""Static files, answered from memory: a room that signs in asks for the same twenty, hundreds of times."""

import re
from collections.abc import Awaitable, Callable

from django.conf import settings

from league.live.asgi_types import Message
from league.site.assets import FOR_GOOD
from league.site.lanes import Answer

VERSION = re.compile(rb"v=[0-9a-f]+")
GZIP = re.compile(rb"\bgzip\b")
ASKS_FOR_LESS = (b"range", b"if-")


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

    def __init__(self, ask_django: Callable[[Message], Awaitable[Answer]]) -> None:
        self.ask_django = ask_django
        self.kept: dict[tuple[object, ...], Answer] = {}

    async def answer(self, scope: Message) -> Answer:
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
