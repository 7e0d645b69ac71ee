"""The files in deploy/, run for real: nginx with HTTPS in front of what the service files start."""

import asyncio
import os
import re
import shlex
import shutil
import ssl
import subprocess

import httpx
import pytest

from bench.faults.installations import Installation
from bench.faults.judging import broken_promises
from bench.phone import Phone, Tally
from league.site.server import allow_many_connections
from tests.harness.processes import ROOT, Process, free_port, wait_until

DEPLOY = ROOT / "deploy"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def command_of(service):
    """What systemd would run, as arguments for this Python."""
    unit = (DEPLOY / f"systemd/trikon-{service}.service").read_text()
    program, *arguments = shlex.split(re.search("ExecStart=/opt/trikon/bin/(.*)", unit)[1])
    return [*{"trikon": ["manage.py"], "celery": ["-m", "celery"]}[program], *arguments]


def start_nginx(folder, port, site_port):
    """As Debian runs it: from its stock settings with the manual's change, and 1,024 open files."""
    if not NGINX:
        pytest.skip("nginx is not installed.")
    subject = "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem {subject}"
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    site = (DEPLOY / "nginx.conf").read_text()
    for theirs, ours in {
        "127.0.0.1:8000": f"127.0.0.1:{site_port}",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "/etc/letsencrypt/live/club.example.org": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    spools = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    stock = "events {\n\tworker_connections 768;\n}\n"
    user = "user root;" if os.geteuid() == 0 else ""
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; {user}\n{stock}http {{ {spools}\n{site} }}"
    )
    for _twice in range(2):
        subprocess.run(
            ["sed", "-i", "-E", "-f", DEPLOY / "nginx-limits.sed", folder / "nginx.conf"], check=True
        )
    command = ["prlimit", "--nofile=1024:", NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    nginx = Process(command, folder / "nginx.log")
    wait_until(lambda: (folder / "nginx.pid").exists() or nginx.popen.poll() is not None, "nginx")
    assert nginx.popen.poll() is None, nginx.output
    return nginx


async def play_a_night(club, address, links, tls):
    tally = Tally()
    phones = [Phone(address, link, tally, think=(0, 0), tls=tls) for link in links]
    await asyncio.gather(*(phone.sign_in() for phone in phones))
    playing = [asyncio.create_task(phone.play()) for phone in phones]
    await asyncio.to_thread(club.ask, "keep_playing", 0, 1, 600)
    await asyncio.to_thread(wait_until, lambda: tally.taps and not club.ask("is_playing"), "the end", 180)
    for task in playing:
        task.cancel()
    return tally


def test_phones_play_a_night_over_https_and_no_log_holds_a_link(
    postgres_url, redis_server, new_site, tmp_path
):
    address = f"https://127.0.0.1:{(port := free_port())}"
    site = new_site(
        migrated=False, DATABASE_URL=postgres_url, REDIS_URL=redis_server.url, TRIKON_PUBLIC_URL=address
    )
    site.spawn(*command_of("web"), "--port", str(site.port)).wait_for_output("Ctrl-C")
    site.spawn(*command_of("worker"))
    site.spawn(*command_of("beat"))
    nginx = start_nginx(tmp_path, port, site.port)
    try:
        club, tls = Installation(site, {}), ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        links = club.ask("found", 3)
        wait_until(lambda: redis_server.subscribers() == 2, "both web processes")
        # The phones learn of their turns from the stream alone, so a proxy that buffered it would stall them.
        tally = asyncio.run(play_a_night(club, address, links, tls))
        assert broken_promises(tally, club.ask("findings")) == []
        assert httpx.post(address + links[0], verify=tls, trust_env=False).status_code == 403
        assert httpx.get(f"{address}/healthz", verify=tls, trust_env=False).json()["database"]
    finally:
        nginx.kill()
    assert site.spawn(*command_of("backup")).popen.wait(120) == 0
    assert len(list(site.home.glob("backups/*-daily.trikon"))) == 1
    logs = (tmp_path / "trikon.log").read_text() + "".join(each.output for each in [nginx, *site.processes])
    assert "POST /in 302" in logs and "/in/[hidden]/" in logs
    assert not any(link.split("/")[2] in logs for link in links) and "?t=" not in logs


async def hold_open_pages(folder, count):
    """The status line that each of so many streams gets, from a stand-in site that never ends one."""

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        connections.append(writer)

    connections, statuses, port = [], [], free_port()
    site = await asyncio.start_server(answer, "127.0.0.1", 0)
    nginx = start_nginx(folder, port, site.sockets[0].getsockname()[1])
    tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
    try:
        for _page in range(count):
            async with asyncio.timeout(30):
                reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=tls)
                writer.write(b"GET /live/stream HTTP/1.1\r\nHost: club.example.org\r\n\r\n")
                connections.append(writer)
                statuses.append(await reader.readline())
    finally:
        for writer in connections:
            writer.transport.abort()
        site.close()
        nginx.kill()
    return statuses


@pytest.mark.slow
def test_one_nginx_worker_holds_more_pages_than_its_stock_limits_allow(tmp_path):
    allow_many_connections()
    assert asyncio.run(hold_open_pages(tmp_path, 600)) == [b"HTTP/1.1 200 OK\r\n"] * 600


def test_djangos_deployment_checks_find_nothing(new_site):
    site = new_site(migrated=False, TRIKON_PUBLIC_URL="https://club.example.org")
    result = site.command("check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, result.stderr) == (0, "")
