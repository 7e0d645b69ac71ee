"""A real `trikon serve`, with a folder and a port of its own."""

import json
import shutil
import subprocess
import sys
from itertools import count

import httpx
import pytest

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

    def __init__(self, folder, **variables):
        self.folder, self.home = folder, folder / "home"
        self.port = free_port()
        self.url, self.local_url = f"http://{HOST}:{self.port}", f"http://127.0.0.1:{self.port}"
        self.env = clean_environment(
            TRIKON_HOME=str(self.home),
            TRIKON_ALLOWED_HOSTS=HOST,
            DJANGO_SETTINGS_MODULE="league.site.settings",
        )
        self.env |= variables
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
        return httpx.get(self.local_url + path, timeout=60, trust_env=False, **options)

    def spawn(self, *arguments):
        """Start Python with these arguments, in this site's environment."""
        process = Process([sys.executable, *arguments], self.folder / f"{len(self.processes)}.log", self.env)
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

    def _run(self, *arguments):
        env = self.env | ({"TRIKON_HOME": str(self.home / "demo"), "TRIKON_DEMO": "1"} if self.demo else {})
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=ROOT,
            env=env,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def close(self):
        for process in self.processes:
            process.kill()
            # pytest shows this if the test failed.
            print(f"--- {' '.join(process.popen.args[1:])}\n{process.output[-6000:]}")


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("migrated"))
    site.python("from league.commands import open_database; open_database(create=True)")
    return site.home


@pytest.fixture
def new_site(tmp_path, request):
    """`new_site(**environment)` gives a Site, not yet started. With `migrated=False` it has no folder."""
    sites, numbers = [], count()

    def make(*, migrated=True, **variables):
        site = Site(tmp_path / f"site{next(numbers)}", **variables)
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
