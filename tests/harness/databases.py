"""The migrations run once, and every test database is a copy of what they made."""

import hashlib
import shutil
from importlib.metadata import version

import pytest
from django.db import connection
from filelock import FileLock

from tests.harness.processes import ROOT
from tests.harness.sites import Site

MIGRATE = "from django.core.management import call_command; call_command('migrate', skip_checks=True)"
SCHEMA_SOURCES = ("**/migrations/*.py", "**/models.py", "**/models/*.py", "**/triggers.py", "**/settings.py")


def schema_digest():
    packages = (ROOT / "league", ROOT / "tournaments")
    paths = sorted(path for root in packages for pattern in SCHEMA_SOURCES for path in root.glob(pattern))
    parts = [version("django").encode(), *(bytes(path) + path.read_bytes() for path in paths)]
    return hashlib.sha256(b"".join(parts)).hexdigest()[:12]


@pytest.fixture(scope="session")
def migrated_home(pytestconfig, tmp_path_factory):
    """A data folder with tables and no club. It stays in pytest's cache until the schema changes."""
    cache = pytestconfig.cache.mkdir("migrated")
    home = cache / f"home-{schema_digest()}"
    with FileLock(cache / "lock"):
        if not home.exists():
            for stale in cache.glob("home-*"):
                shutil.rmtree(stale)
            site = Site(tmp_path_factory.mktemp("migrated"))
            site.home.mkdir(mode=0o700)
            site.python(MIGRATE)
            shutil.copytree(site.home, cache / "home-unfinished").rename(home)
        # A copy, which another run on a changed schema cannot remove.
        return shutil.copytree(home, tmp_path_factory.mktemp("copy") / "home")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix, request):
    if connection.vendor == "sqlite":
        migrated = request.getfixturevalue("migrated_home") / "trikon.sqlite3"
        shutil.copy(migrated, connection.settings_dict["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Django would otherwise delete the copy and migrate."""
    return connection.vendor == "sqlite"
