"""Making the static copy, of which only the pages whose data has changed are made again.

Each page is kept with the queries that made it and a digest of their rows, as in `lobby.caching`. So no
write has to announce itself, and a page cannot keep a name that the database no longer has. `changes` says
which players' and nights' pages need not even be checked.
"""

import hashlib
import pickle
import shutil
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from django.conf import settings
from django.db import connection
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock

from league.audit.snapshot import snapshot
from league.disk import PRIVATE, replace_file
from league.players.club import current_club
from league.players.models import Club, Player
from league.progress import progress
from tournaments.publishing.changes import (
    State,
    Tables,
    changed_subjects,
    read_state,
    subject_of,
    tables_read,
)
from tournaments.publishing.crawler import PREVIEW_IMAGE, Fetched, Page, fetch, new_visitor, relink

DEPEND_ON_THE_TIME = {"/", "/calendar/", "/calendar.ics"}
"""They are made every time."""
Query = tuple[str, tuple[Any, ...]]


class Copy(NamedTuple):
    digests: Mapping[str, str]
    """The SHA-256 of each file, by its name."""
    read: Callable[[str], bytes]
    is_complete: bool = True
    """False if players' records were left for another run."""

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> "Copy":
        return cls({name: _digest(content) for name, content in files.items()}, files.__getitem__)


class Made(NamedTuple):
    queries: tuple[Query, ...]
    rows: tuple[bytes, ...]
    """A digest of each query's rows."""
    digest: str = ""
    """Empty if a visitor is not shown the page."""
    links: tuple[Page, ...] = ()
    followed: tuple[Page, ...] = ()
    missing: frozenset[Page] = frozenset()
    """The links that were taken out, since they led nowhere."""


def store(name: str) -> Path:
    """Where a copy is kept between runs. It can be deleted at any time."""
    return Path(settings.TRIKON_HOME, "published", name)


def copy_lock(name: str) -> BaseFileLock:
    """Hold it to make a copy, and for as long as its files are read."""
    store(name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(store(name).with_suffix(".lock"), mode=PRIVATE)


def forget_copy(name: str) -> None:
    shutil.rmtree(store(name), ignore_errors=True)


def last_copy(name: str) -> Copy:
    """What `make_copy` last made, perhaps in another process."""
    folder = store(name)
    digests, is_complete = pickle.loads((folder / "names").read_bytes())

    def read(file: str) -> bytes:
        path = folder / "files" / digests[file]
        try:
            return zlib.decompress(path.read_bytes())
        except zlib.error as error:
            # A power cut damaged it. Without it, the next run makes the page again.
            path.unlink()
            raise OSError(0, str(error), str(path)) from error

    return Copy(digests, read, is_complete)


def make_copy(name: str, url: str, *, standings_first: bool = False) -> Copy:
    """`url` is where it will be online, if known.

    `standings_first` leaves players' records as they were, if every one of them would have to be checked.
    """
    folder = store(name)
    (folder / "files").mkdir(parents=True, exist_ok=True)
    with snapshot():
        stamp = _digest(repr((url, list(Club.objects.values_list()), _release())).encode())
        run = _Run(folder / "files", *_load(folder / "pages", stamp), url, standings_first)
        deque(progress(run.crawl(), _("Pages")), maxlen=0)
        run.finish()
        state = run.final_state()
    digests = {page.file(run.language): made.digest for page, made in run.pages.items() if made.digest}
    _write(folder / "pages", stamp.encode() + pickle.dumps((run.pages, state)))
    _write(folder / "names", pickle.dumps((digests, run.is_complete)))
    for unused in run.stored - set(digests.values()):
        (run.files / unused).unlink(missing_ok=True)
    return last_copy(name)


class _Run:
    """All of it reads one snapshot, so a query's rows are digested only once."""

    def __init__(
        self, files: Path, earlier: dict[Page, Made], before: State | None, url: str, standings_first: bool
    ) -> None:
        self.state = before and read_state(before.tables)
        self.changed = changed_subjects(before, self.state) if before and self.state else None
        self.standings_first, self.is_complete = standings_first, True
        self.files, self.earlier, self.url = files, earlier, url
        self.language = current_club().language
        self.stored = {path.name for path in files.iterdir()}
        self.visitor = new_visitor(self._link_to, self._read_once)
        self.pages: dict[Page, Made] = {}
        self.drafts: dict[Page, bytes] = {}
        """Compressed pages, whose links wait until it is known which pages there are."""
        self.rows: dict[Query, bytes] = {}
        self.shared: dict[Any, Any] = {}
        self.noted: list[Query] = []
        """The queries of the page that is being made."""
        self.last_read: tuple[str, Any, list[Query]] = ("", None, [])

    def crawl(self) -> Iterator[Page]:
        queue = deque([Page("", PREVIEW_IMAGE)])
        for language, _name in settings.LANGUAGES:
            queue += [Page(language, "/"), Page(language, reverse("lobby:embed_season", args=[language]))]
        seen = set(queue)
        while queue:
            if (page := queue.popleft()) in self.pages:
                continue
            made = self.pages[page] = self._still_good(page) or self._make(page)
            for link in made.followed:
                # Its other languages come next, while `_read_once` has what they share.
                if link.address == page.address:
                    queue.appendleft(link)
                elif link not in seen:
                    seen.add(link)
                    queue.append(link)
            yield page

    def finish(self) -> None:
        shown = {page for page, made in self.pages.items() if made.digest or page in self.drafts}
        for page in shown:
            made = self.pages[page]
            missing = frozenset(made.links) - shown
            if page not in self.drafts and missing != made.missing:
                made = self._make(page)
            if draft := self.drafts.pop(page, None):
                content = relink(zlib.decompress(draft), page, missing, self.language, self.url)
                self.pages[page] = made._replace(digest=self._store(content), missing=missing)

    def final_state(self) -> State | None:
        """What the next run compares the club with. None has it check every page."""
        if not self.is_complete:
            return None
        known: Tables = self.state.tables if self.state else frozenset()
        tables = known | tables_read(
            (subject[0], sql)
            for page, made in self.pages.items()
            if not (known and made is self.earlier.get(page)) and (subject := subject_of(page.address))
            for sql, _params in made.queries
        )
        return self.state if self.state and tables == known else read_state(tables)

    def _still_good(self, page: Page) -> Made | None:
        made = self.earlier.get(page)
        if not made or page.address in DEPEND_ON_THE_TIME or (made.digest and made.digest not in self.stored):
            return None
        if subject := subject_of(page.address):
            if self.changed is not None and subject not in self.changed:
                return made
            if self.changed is None and self.standings_first and subject[0] is Player:
                self.is_complete = False
                return made
        is_same = all(self._rows(query) == rows for query, rows in zip(made.queries, made.rows, strict=True))
        return made if is_same else None

    def _make(self, page: Page) -> Made:
        self.noted = []

        def note(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
            cursor = context["cursor"]
            if isinstance(cursor.cursor, _ReadCursor):
                cursor.cursor = cursor.cursor.real
            result = execute(sql, params, many, context)
            # The club's row is part of the stamp.
            if f'FROM "{Club._meta.db_table}"' not in sql:
                self.noted.append(query := self._share((self._share(sql), tuple(params or ()))))
                if query not in self.rows:
                    rows = cursor.fetchall()
                    self.rows[query], cursor.cursor = _rows_digest(rows), _ReadCursor(cursor.cursor, rows)
            return result

        with connection.execute_wrapper(note):
            fetched: Fetched | None = fetch(self.visitor, page)
        queries = tuple(dict.fromkeys(self.noted))
        made = Made(queries, tuple(map(self._rows, queries)))
        if fetched is None:
            return made
        if not fetched.is_html:
            return made._replace(digest=self._store(fetched.content))
        self.drafts[page] = zlib.compress(fetched.content, 1)
        links, followed = (tuple(map(self._share, found)) for found in (fetched.links, fetched.followed))
        return made._replace(links=links, followed=followed)

    def _read_once(self, address: str, read: Callable[[], Any]) -> Any:
        if self.last_read[0] == address:
            self.noted += self.last_read[2]
        else:
            start = len(self.noted)
            self.last_read = (address, read(), self.noted[start:])
        return self.last_read[1]

    def _link_to(self, address: str) -> str:
        """Empty if it is not known where the copy will be."""
        file = Page(get_language() or self.language, address).file(self.language)
        return f"{self.url.rstrip('/')}/{quote(file)}" if self.url else ""

    def _rows(self, query: Query) -> bytes:
        if query not in self.rows:
            with connection.cursor() as cursor:
                cursor.execute(*query)
                self.rows[query] = _rows_digest(cursor.fetchall())
        return self.rows[query]

    def _share(self, value: Any) -> Any:
        """One object for equal values, which is then pickled once."""
        return self.shared.setdefault(value, value)

    def _store(self, content: bytes) -> str:
        digest = _digest(content)
        if digest not in self.stored:
            _write(self.files / digest, zlib.compress(content, 1))
            self.stored.add(digest)
        return digest


class _ReadCursor:
    """Hands out the rows that were read for their digest, so that the query runs only once."""

    def __init__(self, real: Any, rows: list[Any]) -> None:
        self.real, self.rows = real, iter(rows)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def __iter__(self) -> Iterator[Any]:
        return self.rows

    def fetchone(self) -> Any:
        return next(self.rows, None)

    def fetchmany(self, size: int = 1) -> list[Any]:
        return list(islice(self.rows, size))

    def fetchall(self) -> list[Any]:
        return list(self.rows)


def _rows_digest(rows: list[Any]) -> bytes:
    return hashlib.sha256(repr(rows).encode()).digest()[:12]


def _release() -> list[tuple[str, int, int]]:
    """Any upgrade may change how a page looks."""
    roots = [Path(import_module(name).__path__[0]) for name in ("games", "league", "tournaments")]
    roots += map(Path, settings.TEMPLATES[0]["DIRS"])  # type: ignore[call-overload]
    paths = (path for root in roots for path in root.rglob("*.*") if "__pycache__" not in path.parts)
    return sorted((str(path), (stat := path.stat()).st_size, stat.st_mtime_ns) for path in paths)


def _load(path: Path, stamp: str) -> tuple[dict[Page, Made], State | None]:
    try:
        content = path.read_bytes()
        return pickle.loads(content[len(stamp) :]) if content.startswith(stamp.encode()) else ({}, None)
    except (FileNotFoundError, EOFError, pickle.UnpicklingError):
        return {}, None


def _write(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".new")
    draft.write_bytes(content)
    replace_file(draft, path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
