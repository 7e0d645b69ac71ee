"""A cache for costly responses that are the same for every viewer, valid until their data changes.

An answer is kept with the queries that made it and a digest of their rows. Before it is used again the
queries are run again, which costs little beside building objects, pages and workbooks from them. So no
write has to announce itself, and one made by another process counts at once.
"""

import threading
from collections.abc import Callable, Collection
from copy import copy
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from django.contrib.auth.models import AnonymousUser
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import get_language

from league.audit.snapshot import snapshot
from league.live.feeds import Feed, Frame, Viewer, version_now
from league.players.club import current_club
from league.players.middleware import READ_ONCE, is_publishing
from league.previews import fingerprint_of

T = TypeVar("T")
View = Callable[..., HttpResponse]
MIN_FRAME_LENGTH = 30_000
"""Shorter HTML is not cached: rendering it takes about as long as checking the cache."""

cache = LocMemCache("answers", {"TIMEOUT": 600, "OPTIONS": {"MAX_ENTRIES": 60}})
_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_locks_lock = threading.Lock()


def cached(name: object, make: Callable[[], T], keep: Callable[[T], bool]) -> T:
    """`make` only reads, and depends only on `name`, the language, the club's settings and its queries."""
    key = fingerprint_of(name, get_language(), model_to_dict(current_club()))
    with _locks_lock:
        lock = _locks.setdefault(key, threading.Lock())
    with lock, snapshot():
        answer: T
        if kept := cache.get(key):
            answer, reads = kept
            if all(_rows_digest(sql, params) == digest for sql, params, digest in reads):
                return answer
            cache.delete(key)
        queries = []

        def note(execute: Callable[..., Any], sql: str, params: Any, *rest: Any) -> Any:
            queries.append((sql, params))
            return execute(sql, params, *rest)

        with connection.execute_wrapper(note):
            answer = make()
        if keep(answer):
            cache.set(key, (answer, [(sql, params, _rows_digest(sql, params)) for sql, params in queries]))
        return answer


def _rows_digest(sql: str, params: Any) -> str:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return fingerprint_of(cursor.fetchall())


def cached_view(*parameters: str) -> Callable[[View], View]:
    """Cache a view. It gets an anonymous request, with only these query parameters."""

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponse:
            query = QueryDict(mutable=True)
            query.update({name: request.GET[name] for name in parameters if name in request.GET})
            visitor: Any = copy(request)
            visitor.user, visitor.GET = AnonymousUser(), query
            # The static copy keeps its own pages, and would only push the visitors' out.
            if is_publishing(request):
                return view(visitor, **arguments)
            name = (request.build_absolute_uri(request.path), query, request.method)
            return cached(name, lambda: view(visitor, **arguments), lambda made: made.status_code == 200)

        return wrapper

    return decorate


def for_all_languages(request: HttpRequest, read: Callable[[], T]) -> T:
    """The static copy calls `read` once for a page in all its languages, so any words in it must be lazy."""
    read_once = request.META.get(READ_ONCE)
    answer: T = read_once(request.get_full_path(), read) if read_once else read()
    return answer


def cached_html(name: object, render: Callable[[], str]) -> str:
    return cached(name, render, lambda html: len(html) >= MIN_FRAME_LENGTH)


def cached_feed(feed: Feed) -> Feed:
    """For a feed that is not personal, and does not depend on the time."""

    def html(topic_id: int, viewer: Viewer) -> str:
        return cached_html(
            (feed.name, topic_id, viewer), lambda: feed.render(topic_id, [viewer])[viewer].html
        )

    def render(topic_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
        version = version_now()
        return {viewer: Frame(version, html(topic_id, viewer)) for viewer in viewers}

    return feed._replace(render=render)
