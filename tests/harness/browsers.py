"""Chromium, with a separate context for each person. An error in any page's console fails the test."""

import os
import re
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Locator, LocatorAssertions, expect, sync_playwright

from tests.harness.sites import HOST

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first is Chromium without its windows, which costs far less to run."""
WITHOUT_GPU = ("--disable-gpu", "--disable-software-rasterizer")
"""Chromium would otherwise emulate a graphics card on the processor."""
SHORT_LIVED = (
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--js-flags=--no-maglev --no-turbofan --single-threaded-gc --min-semi-space-size=32",
)
"""A test's page lives too briefly to gain from helper processes or from optimising its scripts."""
LATE_VALUE = re.compile(r"status of 409 .*/tables/\d+/value/$")
"""A page gives its value for the shuffle after a random wait, so any table may have closed by then."""
NO_CHROMIUM = "Chromium is not installed; install it, or run `playwright install chromium`."
# Chromium's sandbox cannot start as root.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def chromium_path(playwright):
    return next(filter(None, map(shutil.which, PROGRAMS)), playwright.chromium.executable_path)


def once_scripts_have_run(act):
    """Playwright can type into a page before its deferred scripts run, which no person is quick enough to."""

    def patiently(locator, *args, **options):
        locator.wait_for(state="attached")
        locator.page.wait_for_load_state("domcontentloaded")
        return act(locator, *args, **options)

    return patiently


def in_visible_text(check):
    """Playwright's own checks also read text that a style rule hides. Styles may change its case."""

    def visibly(assertions, expected, **options):
        check(assertions, expected, **{"use_inner_text": True, "ignore_case": True} | options)
        if expected and not isinstance(expected, list):
            assertions.to_be_visible()

    return visibly


@contextmanager
def launch_chromium():
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        for name in ("to_contain_text", "to_have_text"):
            patch.setattr(LocatorAssertions, name, in_visible_text(getattr(LocatorAssertions, name)))
        for name in ("check", "click", "fill"):
            patch.setattr(Locator, name, once_scripts_have_run(getattr(Locator, name)))
        # Playwright keeps an event loop on this thread, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        expect.set_options(timeout=PATIENCE_MS)
        path = chromium_path(playwright)
        if not Path(path).exists():
            pytest.skip(NO_CHROMIUM)
        rules = f"MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        with playwright.chromium.launch(
            executable_path=path,
            chromium_sandbox=not IS_ROOT,
            args=[f"--host-resolver-rules={rules}", "--no-proxy-server", *WITHOUT_GPU, *SHORT_LIVED],
        ) as browser:
            yield browser


class SharedChromium(ExitStack):
    """Stays open from one browser test to the next. No other test can run beside Playwright's event loop."""

    browser = None

    def open(self):
        self.browser = self.browser or self.enter_context(launch_chromium())
        return self.browser

    def close(self):
        self.browser = None
        super().close()


shared = SharedChromium()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    try:
        return (yield)
    finally:
        if not (nextitem and nextitem.get_closest_marker("browser")):
            shared.close()


@pytest.fixture
def chromium():
    browser = shared.open()
    yield browser
    for context in browser.contexts:
        context.close()


@pytest.fixture
def new_page(chromium):
    """`new_page(site)` gives a phone with cookies of its own, on which `goto("/")` opens that site.

    `allow` lists parts of console errors that the test expects, such as "409" or "net::ERR_".
    Other keywords go to Playwright's `new_context`.
    """
    errors = []

    def make(site, *, language=None, viewport=PHONE, allow=(), **options):
        def note(text):
            if not (any(part in text for part in allow) or LATE_VALUE.search(text)):
                errors.append(text)

        context = chromium.new_context(base_url=site.url, viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on(
            "console", lambda line: line.type == "error" and note(f"{line.text} {line.location['url']}")
        )
        context.on("weberror", lambda error: note(str(error.error)))
        if language:
            context.add_cookies([{"name": "django_language", "value": language, "url": site.url}])
        return context.new_page()

    yield make
    assert errors == []
