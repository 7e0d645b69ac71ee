"""Reading the environment variables that docs/commands.md lists. Nothing here touches the disk."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

import environ
from platformdirs import user_data_path


class BadSetting(Exception):
    """Django swallows its own ImproperlyConfigured while it starts, and then fails somewhere else."""


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str) -> bool:
    return text(name).lower() in ("1", "true", "yes", "on")


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise BadSetting(f"Set {name} to a whole number, such as {default}.")
    return int(value)


def home() -> Path:
    return Path(text("TRIKON_HOME") or user_data_path("trikon", appauthor=False)).expanduser().absolute()


def address(name: str, *schemes: str, example: str) -> SplitResult:
    """The variable as a URL, empty if it is not set. The value is never echoed: it may hold a password."""
    try:
        url = urlsplit(text(name))
        if not text(name) or (url.scheme in schemes and url.port != 0):
            return url
    except ValueError:
        pass
    raise BadSetting(f"Set {name} to an address such as {example}, or leave it empty.")


def public_url() -> SplitResult:
    example = "https://club.example.org"
    url = address("TRIKON_PUBLIC_URL", "http", "https", example=example)
    if url.scheme and (not url.hostname or url.path.strip("/") or url.query or url.fragment or url.username):
        raise BadSetting(f"Set TRIKON_PUBLIC_URL to an address with no path, such as {example}.")
    return url._replace(netloc=url.netloc.lower(), path="")


def redis_url() -> str:
    url = address("REDIS_URL", "redis", "rediss", example="redis://localhost:6379/0")
    if url.scheme != "rediss":
        return text("REDIS_URL")
    # Unless the address says otherwise, Celery takes any certificate.
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(url.query))
    return url._replace(query=urlencode(options)).geturl()


def database(folder: Path) -> dict[str, Any]:
    example = "postgres://user:password@localhost/trikon"
    if address("DATABASE_URL", "postgres", "postgresql", example=example).scheme:
        return postgresql(text("DATABASE_URL"))
    # What is thrown away afterwards need not survive a power cut.
    synchronous = "OFF" if flag("TRIKON_THROWAWAY") else "FULL"
    pragmas = [
        *("journal_mode=WAL", f"synchronous={synchronous}"),
        # On macOS a write otherwise stops at the drive's cache.
        "fullfsync=ON",
        # What anonymising erases must not linger in the file's free space.
        "secure_delete=ON",
    ]
    return {
        "ENGINE": "league.site.sqlite",
        "NAME": folder / "trikon.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in pragmas),
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    if not find_spec("psycopg"):
        raise BadSetting('DATABASE_URL needs a driver: in the source folder, pip install ".[postgresql]".')
    config: dict[str, Any] = environ.Env.db_url_config(url)
    if not config.get("NAME"):
        raise BadSetting("End DATABASE_URL with the name of a database, such as /trikon.")
    # The threshold applies only to `league.prepared`: Django's own cursors never prepare a statement.
    options = {"connect_timeout": 5, "prepare_threshold": 0, **config.get("OPTIONS", {})}
    if flag("TRIKON_CELERY_PROGRAM"):
        # A pool's threads do not survive a fork, and a worker process has few threads to connect.
        config["CONN_MAX_AGE"] = None
    else:
        # Enough for the threads of one `trikon serve`: 18 for requests, rendering and the embedded worker,
        # and one for each network task, which keeps it for as long as a host takes to answer.
        options["pool"] = {"min_size": 1, "max_size": 25, "timeout": 5}
    return config | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}
