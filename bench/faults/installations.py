"""The two ways to run the site, each with the parts that can be killed and started again."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from tests.harness.processes import free_port
from tests.harness.server_mode import RedisServer
from tests.harness.sites import Site


class Part(NamedTuple):
    start: Callable[[], object]
    kill: Callable[[], object]
    has_exited: Callable[[], bool] = lambda: False


class Installation(NamedTuple):
    site: Site
    parts: dict[str, Part]

    def ask(self, function: str, *arguments: object) -> Any:
        """Call a function of `club` against this site's database."""
        code = f"import json; from bench.faults import club; print(json.dumps(club.{function}(*{arguments})))"
        return json.loads(self.site.python(code))


class PostgresServer:
    def __init__(self, cleanup: ExitStack) -> None:
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
        if not installed[-1] or not shutil.which("redis-server"):
            raise SystemExit("Install PostgreSQL and Redis, or run with --only embedded.")
        self.programs, self.port = Path(installed[-1]).parent, free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="trikon-postgres-"))
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale", "C", "--no-sync")
        cleanup.callback(self.kill, check=False)

    def start(self) -> None:
        self.run("pg_ctl", "start", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder}")

    def kill(self, check: bool = True) -> None:
        """With no checkpoint, so that the next start has to recover from the log."""
        self.run("pg_ctl", "stop", "-m", "immediate", check=check)

    def run(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [self.programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=check, capture_output=True)


def embedded(folder: Path, cleanup: ExitStack) -> Installation:
    site = _site(folder, cleanup)
    site.start()
    return Installation(site, {"embedded server": Part(site.start, site.kill)})


def server(folder: Path, cleanup: ExitStack) -> Installation:
    postgres = PostgresServer(cleanup)
    postgres.start()
    redis = RedisServer(folder).start()
    cleanup.callback(redis.kill)
    site = _site(folder, cleanup, DATABASE_URL=postgres.url, REDIS_URL=redis.url)
    site.start()
    worker = _celery(site, "worker", "--concurrency=2", "--without-mingle", "--without-gossip")
    # One of each, so that no twin hides a death.
    parts = {
        "web process": Part(site.start, site.kill),
        "PostgreSQL": Part(postgres.start, postgres.kill),
        "worker": worker,
        "Redis": Part(redis.start, redis.kill),
        "beat": _celery(site, "beat"),
    }
    return Installation(site, parts)


def _site(folder: Path, cleanup: ExitStack, **variables: str) -> Site:
    site = Site(folder, **variables)
    cleanup.callback(lambda: [process.kill() for process in site.processes])
    return site


def _celery(site: Site, *arguments: str) -> Part:
    started = []
    part = Part(
        lambda: started.append(site.spawn("-m", "celery", "-A", "league.site", *arguments)),
        lambda: started[-1].kill(),
        lambda: started[-1].popen.poll() is not None,
    )
    part.start()
    return part
