"""The site as a server runs it: PostgreSQL, Redis, and Celery's workers and beat apart."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from tests.harness.processes import Process, free_port


class RedisServer:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        """After `kill`, it comes back empty on the same port."""
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--dir", str(self.folder)]
        self.process = Process(["redis-server", *options], self.folder / "redis.log")
        self.process.wait_for_output("Ready to accept connections")
        return self

    def subscribers(self):
        """How many web processes are listening for changes."""
        with redis.Redis.from_url(self.url) as client:
            return client.pubsub_numsub("trikon.live.0")[0][1]

    def kill(self):
        self.process.kill()


@pytest.fixture
def redis_server(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed: there is no redis-server on the PATH.")
    server = RedisServer(tmp_path).start()
    yield server
    server.kill()


@contextmanager
def scratch_database(prefix: str = "test_trikon") -> Iterator[str]:
    """The address of an empty database on the server that DATABASE_URL names. It is dropped afterwards."""
    server, name = urlsplit(os.environ["DATABASE_URL"]), f"{prefix}_{uuid.uuid4().hex[:12]}"

    def url(database: str) -> str:
        # `geturl` would drop the empty host of a socket's address, as in postgres:///trikon.
        return f"{server.scheme}://{server.netloc}/{database}" + (f"?{server.query}" if server.query else "")

    with psycopg.connect(url("postgres"), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield url(name)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    with scratch_database() as url:
        yield url


@pytest.fixture
def server_site(postgres_url, redis_server, new_site):
    """`server_site(workers=2, web=1)` gives a started Site, which also has `workers`, `beat` and `redis`."""

    def start(workers=2, web=1, **variables):
        site = new_site(migrated=False, DATABASE_URL=postgres_url, REDIS_URL=redis_server.url, **variables)
        site.redis = redis_server
        celery = ("-m", "celery", "-A", "league.site")
        site.workers = [
            site.spawn(*celery, "worker", "--concurrency=1", "--loglevel=INFO", f"--hostname=w{number}@test")
            for number in range(workers)
        ]
        site.start("--workers", str(web))
        for worker in site.workers:
            worker.wait_for_output("ready.")
        site.beat = site.spawn(*celery, "beat")
        return site

    return start
