"""A real `trikon serve`, with a folder and a port of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pytest

from tests.harness.forking import Fork, ForkServer
from tests.harness.processes import ROOT, Process, clean_environment, free_port, wait_until

HOST = "club.test"
"""Made up, and mapped to loopback in Chromium: like club Wi-Fi and unlike localhost, not a secure context."""

LOAD = "from league.site.cli import load_django; load_django()"
CALL = f"""{LOAD}
import importlib, json, sys
module, name, args, kwargs = json.loads(sys.argv[1])
print(json.dumps(getattr(importlib.import_module(module), name)(*args, **kwargs), default=str))
"""


class Site:
    """One installation. `url` is for Chromium, and `local_url` for everything else."""

    def __init__(self, folder, fork_server=None, **variables):
        self.folder, self.home = folder, folder / "home"
        self.port = free_port()
        self.url, self.local_url = f"http://{HOST}:{self.port}", f"http://127.0.0.1:{self.port}"
        self.env = clean_environment(
            TRIKON_HOME=str(self.home),
            TRIKON_ALLOWED_HOSTS=HOST,
            DJANGO_SETTINGS_MODULE="league.site.settings",
        )
        self.env |= variables
        # The fork server has read every other setting for good.
        can_fork = hasattr(os, "fork") and variables.keys() <= {"DJANGO_SETTINGS_MODULE"}
        self.fork_server = fork_server if can_fork else None
        self.processes = []
        self.web = None
        self.demo = False

    def start(self, *options):
        """Run `trikon serve` and wait until it answers. After `stop` or `kill`, it comes back on its port."""
        self.demo = "--demo" in options
        self.web = self.spawn("manage.py", "serve", "--port", str(self.port), *options)
        self.web.wait_for_output("Ctrl-C")
        self.get("/healthz")
        return self

    def stop(self):
        return self.web.stop()

    def kill(self):
        self.web.kill()

    @property
    def output(self):
        return self.web.output

    def wait_until_healthy(self):
        wait_until(lambda: self.get("/healthz").status_code == 200, "a sweep")
        return self

    def get(self, path, **options):
        # It is plain http, and `verify` would load every certificate authority for each request.
        return httpx.get(self.local_url + path, timeout=60, trust_env=False, verify=False, **options)

    def spawn(self, *arguments):
        """Start Python with these arguments, in this site's environment."""
        log = self.folder / f"{len(self.processes)}.log"
        process = Process([sys.executable, *arguments], log, self.env, fork=self._fork_for(arguments))
        self.processes.append(process)
        return process

    def command(self, *arguments):
        """Run `trikon …` to its end; the result has `returncode`, `stdout` and `stderr`."""
        return self._run("manage.py", *map(str, arguments))

    def python(self, code):
        """Run code against this site's database, and return what it printed."""
        return self._succeed("-c", f"{LOAD}\n{code}")

    def call(self, function, *args, **kwargs):
        """Call a module-level function against this site's database. Arguments and result pass as JSON.

        It runs in a process of its own, so in embedded mode open pages do not hear of what it changes.
        """
        call = json.dumps([function.__module__, function.__name__, args, kwargs])
        return json.loads(self._succeed("-c", CALL, call).splitlines()[-1])

    def _succeed(self, *arguments):
        result = self._run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def _fork_for(self, arguments):
        """The demo and a rehearsal change the settings before they load Django, so they start afresh."""
        own_settings = (
            self.demo or "--demo" in arguments or ("rehearse" in arguments and "--keep" not in arguments)
        )
        if self.fork_server and arguments[0] in ("manage.py", "-c") and not own_settings:
            return partial(Fork, self.fork_server(self.env))
        return None

    def _run(self, *arguments):
        command = [sys.executable, *arguments]
        env = self.env | ({"TRIKON_HOME": str(self.home / "demo"), "TRIKON_DEMO": "1"} if self.demo else {})
        if not (fork := self._fork_for(arguments)):
            return subprocess.run(
                command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8", timeout=300
            )
        with TemporaryDirectory() as folder:
            outputs = Path(folder, "stdout"), Path(folder, "stderr")
            process = fork(command, env, *outputs)
            try:
                status = process.wait(300)
            finally:
                process.send_signal(signal.SIGKILL)
            return subprocess.CompletedProcess(
                command, status, *(path.read_text("utf-8") for path in outputs)
            )

    def close(self):
        for process in self.processes:
            process.kill()
            # pytest shows this if the test failed.
            print(f"--- {' '.join(process.popen.args[1:])}\n{process.output[-6000:]}")


@pytest.fixture(scope="session")
def fork_server():
    """`fork_server(env)` gives the server for those settings, which it starts when first asked."""
    servers = {}

    def server_for(env):
        if (settings := env["DJANGO_SETTINGS_MODULE"]) not in servers:
            servers[settings] = ForkServer(env)
        return servers[settings]

    yield server_for
    for server in servers.values():
        server.close()


@pytest.fixture
def new_site(tmp_path, request, fork_server):
    """`new_site(**environment)` gives a Site, not yet started. With `migrated=False` it has no folder.

    Its processes are forks. With `fresh=True`, or any variable of its own, each is a new Python.
    """
    sites, numbers = [], count()

    def make(*, migrated=True, fresh=False, **variables):
        site = Site(tmp_path / f"site{next(numbers)}", None if fresh else fork_server, **variables)
        site.folder.mkdir()
        if migrated:
            shutil.copytree(request.getfixturevalue("migrated_home"), site.home)
        sites.append(site)
        return site

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def running_site(new_site):
    """`trikon serve` in embedded mode, on an empty database."""
    return new_site().start()
