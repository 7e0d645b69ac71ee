"""A site, OpenSSH and nginx with TLS, all on loopback. No test names a hosted service to a running site."""

from contextlib import ExitStack

import httpx
import pytest
from bs4 import BeautifulSoup

from league.players.models import User
from tests.harness.processes import wait_until
from tests.harness.sshd import running_sshd
from tests.harness.tls_proxy import NGINX, TlsProxy

PASSWORD = "correct horse"
PAGE = "/admin/outside/"


@pytest.fixture
def proxy(tmp_path):
    if not NGINX:
        pytest.skip("nginx is not installed.")
    (tmp_path / "nginx").mkdir()
    made = TlsProxy(tmp_path / "nginx")
    yield made
    made.process.kill()


@pytest.fixture
def sshd(tmp_path):
    with running_sshd(tmp_path / "sshd") as server:
        yield server


def found_club(players):
    from bench.faults.club import found

    links = found(players)
    organiser = User.objects.get(username="organiser")
    organiser.set_password(PASSWORD)
    organiser.save()
    return links


@pytest.fixture
def site(new_site, proxy):
    """Not yet started. It trusts the proxy's certificate."""
    made = new_site()
    made.env |= {"REQUESTS_CA_BUNDLE": str(proxy.certificate), "no_proxy": "*"}
    return made


class Visitor(httpx.Client):
    def send_form(self, path, **fields):
        """Follows the redirect."""
        if "csrftoken" not in self.cookies:
            self.get("/sign-in/")
        token = {"csrfmiddlewaretoken": self.cookies["csrftoken"]}
        return self.post(path, data=fields | token, follow_redirects=True)

    def sign_in_as_organiser(self):
        return self.send_form("/admin/login/?next=/admin/", username="organiser", password=PASSWORD)

    def page(self, path=PAGE):
        return BeautifulSoup(self.get(path).text, "html.parser")

    def wait_for(self, text):
        wait_until(lambda: text in self.get(PAGE).text, repr(text), 60)


@pytest.fixture
def visitor(proxy):
    """`visitor(url)` gives a client with its own cookies."""
    with ExitStack() as clients:
        options = {"verify": proxy.tls, "trust_env": False, "timeout": 30}
        yield lambda url: clients.enter_context(Visitor(base_url=url, headers={"Origin": url}, **options))


def ssh_command(sshd, proxy):
    return f"ssh -p {sshd.port} -R 127.0.0.1:{proxy.target}:localhost:8000 {sshd.user}@127.0.0.1"


def trust(desk):
    desk.wait_for("Trust this server")
    fingerprint = desk.page().select_one("[name=fingerprint]")["value"]
    desk.send_form(PAGE + "trust/", fingerprint=fingerprint)
    return fingerprint


def open_tunnel(desk, sshd, proxy, address):
    desk.send_form(PAGE, route="ssh", command=ssh_command(sshd, proxy), address=address)
    sshd.authorize(desk.page().select_one("#public-key").text)
    trust(desk)
    desk.wait_for(">Working<")
