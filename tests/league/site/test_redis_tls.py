"""`rediss://`, against a real Redis with a certificate of its own."""

import shutil
import subprocess

import pytest

from tests.harness.processes import Process, free_port

CONNECT = """
import asyncio, redis.asyncio
from django.conf import settings
from league.live import changes
from league.site.celery import app

async def listen():
    async with redis.asyncio.Redis.from_url(settings.REDIS_URL) as client:
        await client.ping()

for connect in (
    lambda: app.connection_for_write().ensure_connection(max_retries=0),
    lambda: changes.Publisher(settings.REDIS_URL).client.ping(),
    lambda: asyncio.run(listen()),
):
    try:
        connect()
        print("connected")
    except Exception as error:
        print("refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error))
"""


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    if not (shutil.which("redis-server") and shutil.which("openssl")):
        pytest.skip("This needs redis-server and openssl on the PATH.")
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=Sample"
    files = ["-keyout", key, "-out", certificate, "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no".split()
    options += ["--tls-cert-file", certificate, "--tls-key-file", key, "--save", "", "--dir", folder]
    process = Process(["redis-server", *map(str, options)], folder / "redis.log")
    process.wait_for_output("Ready to accept connections")
    yield port, certificate
    process.kill()


@pytest.mark.parametrize(
    ("host", "trusted", "expected"),
    [("127.0.0.1", False, "refused"), ("localhost", True, "refused"), ("127.0.0.1", True, "connected")],
    ids=["unknown signer", "another name", "trusted"],
)
def test_the_broker_and_the_relay_check_the_certificate(new_site, tls_redis, host, trusted, expected):
    port, certificate = tls_redis
    url = f"rediss://{host}:{port}/0" + (f"?ssl_ca_certs={certificate}" if trusted else "")
    assert new_site(migrated=False, REDIS_URL=url).python(CONNECT).splitlines() == [expected] * 3
