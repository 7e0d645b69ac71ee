"""Finding every address of the site, and reading it with the live parts that it would stream."""

import io
import re
import zipfile
from collections import defaultdict
from html import unescape
from itertools import product

from django.contrib.messages import get_messages
from django.core.cache import cache
from django.urls import URLResolver, get_resolver

from league.live import tokens
from league.live.feeds import FEEDS
from tests.harness.streams import tokens_in
from tests.tournaments.api.world import undone_afterwards
from tournaments.api.permissions import Throttle

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
LINK = re.compile(r'<a [^>]*href="(/[^"#]*)')
MAX_OF_A_KIND = 2
"""Of links that differ only in their numbers."""
WORDS = {"extension": ["csv", "xlsx"], "game": ["seka"], "name": ["seka"], "language": ["ru"]}
# Forms carry a new CSRF token, and some a new key, each time that they are drawn.
ONE_TIME = re.compile(r'(name="(?:csrfmiddlewaretoken|key)" value="|data-(?:csrf|key)=")[^"]*')


def routes(patterns=None, above=""):
    for one in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(one, URLResolver):
            yield from routes(one.url_patterns, above + str(one.pattern))
        elif not re.search(r"[\^$]", route := above + str(one.pattern)):
            yield route


def addresses(route, ids):
    """`ids` is by a word of the address, such as "table". An id goes by its name, or the last such word."""
    choices = []
    for parameter in PARAMETER.finditer(route):
        kind, name = parameter.groups()
        words = re.findall("|".join(ids), f"{PARAMETER.sub('', route[: parameter.start()])}/{name}")
        numbers = ids[words[-1]] if words else sorted({pk for found in ids.values() for pk in found})
        choices.append(numbers if kind in ("int", "path") else WORDS.get(name, ["x"]))
    return ["/" + PARAMETER.sub("{}", route).format(*values) for values in product(*choices)]


def text_of(response):
    body = response.getvalue()
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b"".join(archive.read(name) for name in archive.namelist())
    return body.decode(errors="replace")


def read(client, paths, *, follow_links=False):
    """Each path's status, headers and body, and each live part's frame. What reading records is undone."""
    cache.clear()
    Throttle.cache.clear()
    waiting, seen, frames, followed = list(paths), {}, {}, defaultdict(set)
    with undone_afterwards():
        while waiting:
            if (path := waiting.pop(0)) in seen or path.startswith("/static/"):
                continue
            response = client.get(path)
            assert response.status_code < 500, path
            text = text_of(response)
            told = [response.get(header, "") for header in ("Location", "ETag", "Content-Disposition")]
            # A refusal's message is read here, so that it does not turn up on whichever page is next.
            told.append([str(message) for message in get_messages(response.wsgi_request)])
            client.cookies.pop("messages", None)
            seen[path] = response.status_code, *told, ONE_TIME.sub(r"\1", text)
            for stream_token in map(tokens.read, tokens_in(text)):
                # The id 0 is that of a page fetched ahead, which has no table yet.
                if stream_token.topic_id and (name := f"stream {stream_token.key}") not in frames:
                    frame = FEEDS[stream_token.feed].render(stream_token.topic_id, [stream_token.viewer])[
                        stream_token.viewer
                    ]
                    frames[name] = 200, ONE_TIME.sub(r"\1", frame.data or frame.html)
            for link in map(unescape, LINK.findall(text) if follow_links else ()):
                kind = re.sub(r"\d+", "", link)
                if link not in followed[kind] and len(followed[kind]) < MAX_OF_A_KIND:
                    followed[kind].add(link)
                    waiting.append(link)
    return seen | frames
