"""What the browser shows while Trikon is slow to start."""

from concurrent.futures import ThreadPoolExecutor
from queue import Queue
from types import SimpleNamespace
from urllib.parse import urljoin

import httpx
import pytest
from django.utils import translation
from playwright.sync_api import expect

from league.refusals import Refused
from league.site.launcher import starting_page as module
from league.site.launcher.starting_page import starting_page


@pytest.fixture
def opened(monkeypatch):
    addresses = Queue()
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr("webbrowser.open", lambda address: addresses.put(address) or True)
    return addresses


def test_it_outlasts_a_long_start_and_then_moves_on(opened, new_page, monkeypatch):
    monkeypatch.setattr(module, "HOLD_SECONDS", 0.1)
    with translation.override("ru"), starting_page() as page, ThreadPoolExecutor() as launcher:
        address = opened.get(timeout=30)
        tab = new_page(SimpleNamespace(url=address), allow=["404"])
        tab.goto(address)
        tab.wait_for_url("**?wait")
        expect(tab.get_by_role("heading")).to_have_text("Trikon запускается")
        desk = urljoin(address, "/admin/")
        with tab.expect_request(desk):
            was_shown = launcher.submit(page.lead_to, desk)
        assert was_shown.result()


def test_another_caller_on_this_computer_is_not_given_the_one_time_link(opened):
    with starting_page() as page, ThreadPoolExecutor() as launcher, httpx.Client(trust_env=False) as client:
        address = opened.get(timeout=30)
        launcher.submit(page.lead_to, "http://127.0.0.1:1/setup/secret/")
        for path in ("/", "/starting/", "/starting/guess?wait"):
            assert client.get(urljoin(address, path)).status_code == 404
        assert client.get(f"{address}?wait").headers["Location"].endswith("/setup/secret/")


@pytest.mark.parametrize(
    ("error", "said"),
    [(Refused("The disk <C:> is full."), "disk &lt;C:&gt; is"), (OSError(), "Open it again")],
)
def test_a_failure_takes_the_place_of_the_wait(opened, error, said):
    with ThreadPoolExecutor() as browser, pytest.raises(type(error)), starting_page():
        shown = browser.submit(httpx.get, f"{opened.get(timeout=30)}?wait", trust_env=False)
        raise error
    assert said in shown.result().text
    assert "Refresh" not in shown.result().headers


def test_a_quick_start_shows_no_such_page(opened, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 60)
    with starting_page() as page:
        assert not page.lead_to("http://127.0.0.1:1/admin/")
    assert opened.empty()
