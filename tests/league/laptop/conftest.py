import json
import socket
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

from tests.harness.noting_browser import write_browser
from tests.league.outside.conftest import Visitor


def set_networks(site, **addresses):
    draft = site.folder / "networks.new"
    draft.write_text(json.dumps(addresses))
    draft.replace(site.folder / "networks.json")


def is_listening(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def servers_of(site):
    """The processes that `trikon open` has left running on this site's folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if "--no-terminal" in process.cmdline() and process.environ()["TRIKON_HOME"] == str(site.home):
                found.append(process)
    return found


@pytest.fixture
def laptop(new_site):
    """A site for `trikon open`, whose browser only notes what it is asked to open."""
    site = new_site()
    site.opened, browser = site.folder / "opened", site.folder / "browser"
    site.opened.touch()
    write_browser(browser, site.opened)
    site.env |= {"BROWSER": str(browser), "TMPDIR": str(site.folder)}
    yield site
    for process in servers_of(site):
        process.kill()


@pytest.fixture
def device():
    """`device(url)` gives a client with its own cookies, which calls from `address`."""
    with ExitStack() as clients:

        def make(url, address="127.0.0.1"):
            transport = httpx.HTTPTransport(local_address=address, verify=False)
            return clients.enter_context(Visitor(base_url=url, transport=transport, timeout=60))

        yield make
