"""The two ways to run the site, each with its surroundings and the parts of them that can fail."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bench.faults import plan
from bench.faults.disk import SmallDisk
from bench.faults.plan import Fault
from tests.harness.forking import Fork, ForkServer
from tests.harness.messengers import Mailbox, Telegram, Webhook
from tests.harness.processes import ROOT, Process, free_port
from tests.harness.server_mode import RedisServer
from tests.harness.sites import Site
from tests.harness.sshd import Sshd
from tests.harness.static_hosts import SftpHost
from tests.harness.tls_proxy import TlsProxy

CELERY = "import sys; from celery.__main__ import main; sys.argv[0] = 'celery'; main()"
CLOCK_NOTICE_SECONDS = 0.3


class Part(NamedTuple):
    fail: Callable[[Fault], object]
    mend: Callable[[], object]
    has_exited: Callable[[], bool] = lambda: False


class Installation(NamedTuple):
    site: Site
    parts: dict[str, Part]

    def ask(self, function: str, *arguments: object) -> Any:
        """Call a function of `club` against this site's database."""
        code = f"import json; from bench.faults import club; print(json.dumps(club.{function}(*{arguments})))"
        return json.loads(self.site.python(code))


class PostgresServer:
    def __init__(self, folder: Path, log: Path, cleanup: ExitStack) -> None:
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
        if not installed[-1] or not shutil.which("redis-server"):
            raise RuntimeError("Install PostgreSQL and Redis, or run with --only embedded.")
        self.programs, self.port, self.folder = Path(installed[-1]).parent, free_port(), folder
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.log = cleanup.enter_context(log.open("ab"))
        folder.mkdir()
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale", "C", "--no-sync")
        cleanup.callback(self.kill, check=False)

    def start(self) -> None:
        # A short log makes recovery quick, and keeps the small disk from filling by itself.
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c max_wal_size=64MB -c min_wal_size=32MB"
        self.run("pg_ctl", "start", "-w", "-o", options)

    def kill(self, check: bool = True) -> None:
        """With no checkpoint, so that the next start has to recover from the log."""
        self.run("pg_ctl", "stop", "-m", "immediate", check=check)

    def has_exited(self) -> bool:
        """It does if the disk is full when it needs room for its log."""
        return not (self.folder / "data/postmaster.pid").exists()

    def run(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [self.programs / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.user, check=check, stdout=self.log, stderr=self.log
        )


class Surroundings:
    """What both ways have: a disk, a clock, a host to publish to, and three messengers. All on loopback."""

    def __init__(self, folder: Path, cleanup: ExitStack, *, can_mount: bool) -> None:
        self.folder, self.cleanup, self.proxy = folder, cleanup, None
        # Not inside `folder`, which PostgreSQL's own user may not enter.
        self.data = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="trikon-disk-")))
        self.data.chmod(0o755)
        self.disk = cleanup.enter_context(closing(SmallDisk(self.data))) if can_mount else None
        self.clock_file, self.clock_error = folder / "clock", 0
        self.clock_file.write_text("0")
        self.telegram, self.mailbox, self.group = (
            cleanup.enter_context(closing(service())) for service in (Telegram, Mailbox, Webhook)
        )
        self.host = SftpHost(self.start_sshd("host"))
        cleanup.callback(self.host.line.close)

    def start_sshd(self, name: str) -> Sshd:
        sshd = Sshd(self.folder / name).start()
        self.cleanup.callback(sshd.stop)
        return sshd

    def new_site(self, **variables: str) -> Site:
        """Its processes are forks of one that has loaded the site, so a restart costs no imports."""
        site = Site(
            self.folder,
            TRIKON_HOME=str(self.data / "home"),
            TRIKON_TELEGRAM_API=self.telegram.url,
            PYTHONPATH=os.pathsep.join(map(str, [ROOT, ROOT / "tests/harness/shifted"])),
            CLOCK_SHIFT_FILE=str(self.clock_file),
            no_proxy="*",
            **variables,
        )
        forks = self.cleanup.enter_context(closing(ForkServer(site.env)))
        site.home, site.fork_server = self.data / "home", lambda _env: forks
        self.cleanup.callback(lambda: [process.kill() for process in site.processes])
        return site

    def set_clock(self, error: int) -> None:
        """Every process of the site takes the step at one moment, as they would on one machine."""
        self.clock_error, draft = error, self.clock_file.with_suffix(".new")
        draft.write_text(f"{error} {time.monotonic() + CLOCK_NOTICE_SECONDS}")
        draft.replace(self.clock_file)
        time.sleep(CLOCK_NOTICE_SECONDS)

    def parts(self, before_filling: Callable[[], object] = lambda: None) -> dict[str, Part]:
        parts = {
            plan.CLOCK: Part(lambda fault: self.set_clock(fault.amount), lambda: None),
            plan.SERVICES: Part(self._break_services, self.host.line.mend),
        }
        if disk := self.disk:
            parts[plan.DISK] = Part(lambda fault: (before_filling(), disk.fill(fault.amount)), disk.free)
        return parts

    def _break_services(self, _fault: Fault) -> None:
        """The host is cut off, and each messenger takes its next message but drops the answer."""
        self.host.line.close()
        for service in (self.telegram, self.mailbox, self.group):
            service.faults[:] = ["die"]


def embedded(around: Surroundings) -> Installation:
    (around.folder / "nginx").mkdir()
    around.proxy = proxy = TlsProxy(around.folder / "nginx")
    around.cleanup.callback(proxy.process.kill)
    tunnel = around.start_sshd("tunnel")
    site = around.new_site(REQUESTS_CA_BUNDLE=str(proxy.certificate)).start()
    database = site.home / "trikon.sqlite3"

    def empty_the_log() -> None:
        """SQLite writes over its old -wal file, and would need no more room for a long while."""
        with (
            closing(sqlite3.connect(database, timeout=0.2)) as connection,
            suppress(sqlite3.OperationalError),
        ):
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    parts = around.parts(empty_the_log) | {
        "embedded server": Part(lambda _fault: site.kill(), site.start),
        plan.CUT_TUNNEL: Part(lambda _fault: tunnel.stop(), tunnel.start),
        plan.HUNG_TUNNEL: Part(lambda _fault: tunnel.freeze(), tunnel.thaw),
    }
    installation = Installation(site, parts)
    installation.ask("found", 0)
    command = f"ssh -N -p {tunnel.port} -R 127.0.0.1:{proxy.target}:localhost:8000 {tunnel.user}@127.0.0.1"
    key = tunnel.client_key.read_text()
    installation.ask("open_tunnel", command, proxy.url, tunnel.host_key, key)
    return installation


def server(around: Surroundings) -> Installation:
    postgres = PostgresServer(around.data / "postgres", around.folder / "postgres.log", around.cleanup)
    postgres.start()
    redis = RedisServer(around.folder).start()
    around.cleanup.callback(redis.kill)
    site = around.new_site(DATABASE_URL=postgres.url, REDIS_URL=redis.url)
    env = site.env | {"TRIKON_CELERY_PROGRAM": "1"}
    forks = around.cleanup.enter_context(closing(ForkServer(env)))
    site.start()

    def celery(*arguments: str) -> Part:
        started: list[Process] = []

        def start() -> None:
            command = [sys.executable, "-c", CELERY, "-A", "league.site", *arguments]
            log = around.folder / f"{arguments[0]}-{len(started)}.log"
            started.append(Process(command, log, env, fork=partial(Fork, forks)))

        start()
        around.cleanup.callback(lambda: started[-1].kill())
        return Part(lambda _fault: started[-1].kill(), start, lambda: started[-1].popen.poll() is not None)

    # One of each, so that no twin hides a death.
    parts = around.parts() | {
        "web process": Part(lambda _fault: site.kill(), site.start),
        "PostgreSQL": Part(lambda _fault: postgres.kill(), postgres.start, postgres.has_exited),
        "worker": celery("worker", "--concurrency=2", "--without-mingle", "--without-gossip"),
        "Redis": Part(lambda _fault: redis.kill(), redis.start),
        "beat": celery("beat"),
    }
    installation = Installation(site, parts)
    installation.ask("found", 0)
    return installation


MODES = {"server": server, "embedded": embedded}
