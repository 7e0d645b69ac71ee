"""A club with years of history, built once and kept, since that takes longer than measuring it.

An SQLite club is kept in the temporary folder, and a PostgreSQL one as a database on the server that
DATABASE_URL names. Both are called `trikon_club_…`, and may be deleted. A change to the schema or to the
builder gives a new name. `python -m bench.big_club` builds the largest, and runs `verify` on it.

The PostgreSQL club gets `VACUUM ANALYZE` once it is built, as autovacuum would have done over the years.
"""

import hashlib
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg

from bench.stage import available_modes
from league.backups import listing
from tests.harness.processes import ROOT
from tests.harness.server_mode import RedisServer
from tests.harness.sites import Site

MEMBERS, NIGHTS = 2000, 500


@contextmanager
def old_club(mode: str, members: int = MEMBERS, nights: int = NIGHTS) -> Iterator[Site]:
    """A site, not yet started, on a copy of the kept club."""
    name = f"trikon_club_{members}_{nights}_{_fingerprint()}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="trikon-bench-")))
        if mode == "server":
            redis = RedisServer(folder).start()
            stack.callback(redis.kill)
            url = stack.enter_context(_database_copy(name, folder, members, nights))
            site = Site(folder, DATABASE_URL=url, REDIS_URL=redis.url)
        else:
            site, kept = Site(folder), Path(tempfile.gettempdir(), name)
            if not kept.exists():
                _build(site, members, nights)
                site.home.rename(kept)
            shutil.copytree(kept, site.home)
        stack.callback(lambda: [process.kill() for process in site.processes])
        yield site


def serve(site: Site) -> None:
    site.call(skip_todays_chores)
    site.start()
    if "REDIS_URL" in site.env:
        site.spawn("-m", "celery", "-A", "league.site", "worker", "--concurrency=2")
        site.spawn("-m", "celery", "-A", "league.site", "beat")
    site.wait_until_healthy()


def skip_todays_chores() -> None:
    """Runs inside the site. Otherwise it would begin with the day's backup and check of the books."""
    from datetime import timedelta

    from django.utils import timezone

    from league.ledger.models import Check

    now = timezone.now()
    for days in (-1, 0, 1):
        Check.objects.create(night=now.date() + timedelta(days=days), started_at=now, finished_at=now)
    listing.folder().mkdir(parents=True, exist_ok=True)
    (listing.folder() / f"{now:{listing.STAMP}}-daily.trikon").touch()


def _fingerprint() -> str:
    sources = [*ROOT.glob("[lt]*/*/migrations/0*.py"), *ROOT.glob("bench/cl[ou]*.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:8]


def _build(site: Site, members: int, nights: int) -> None:
    print(f"Building a club of {members} players and {nights} tournaments…", file=sys.stderr)
    code = f"import django; django.setup(); from bench.club_history import build; build({members}, {nights})"
    builder = site.spawn("-c", code)
    assert builder.popen.wait() == 0, builder.output


@contextmanager
def _database_copy(kept: str, folder: Path, members: int, nights: int) -> Iterator[str]:
    server, name = urlsplit(os.environ["DATABASE_URL"]), f"trikon_bench_{uuid.uuid4().hex[:8]}"
    url = server._replace(path=f"/{name}").geturl()
    admin: psycopg.Connection[Any]
    with psycopg.connect(server._replace(path="/postgres").geturl(), autocommit=True) as admin:
        try:
            if not admin.execute("SELECT 1 FROM pg_database WHERE datname = %s", [kept]).fetchone():
                admin.execute(f"CREATE DATABASE {name}")
                _build(Site(folder, DATABASE_URL=url), members, nights)
                with psycopg.connect(url, autocommit=True) as built:
                    built.execute("VACUUM ANALYZE")
                admin.execute(f"ALTER DATABASE {name} RENAME TO {kept}")
            admin.execute(f"CREATE DATABASE {name} TEMPLATE {kept} STRATEGY FILE_COPY")
            yield url
        finally:
            admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


def main(modes: list[str] | None = None) -> int:
    status = 0
    for mode in modes or available_modes():
        with old_club(mode) as site:
            verifying = site.spawn("manage.py", "verify")
            status |= verifying.popen.wait()
            print(f"{mode}: {verifying.output.strip()}")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
