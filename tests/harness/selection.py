"""Which tests run where. Under CI=true, a test that is skipped for lack of a program fails."""

import os

import pytest

MARKERS = {
    "postgres": "needs PostgreSQL; left out unless DATABASE_URL is set",
    "browser": "drives Chromium",
    "database": "uses Django's test database",
    "long": "repeats what another test checks, so only `make test-long` runs it",
    "slow": "starts real processes or takes seconds, and need not run on both databases",
    "three_browsers": "also drives Firefox and WebKit, so only `make browsers` runs it",
    "wine": "builds the Windows installer and runs it, so only `make try-windows` does",
}
ONLY_WITH_VARIABLE = {
    "postgres": "DATABASE_URL",
    "long": "LONG_TESTS",
    "three_browsers": "THREE_BROWSERS",
    "wine": "WINE_TESTS",
}
IMPLIED_BY_FIXTURE = {
    "chromium": "browser",
    "new_site": "slow",
    "postgres_url": "postgres",
    "django_db_setup": "database",
}


def short_or_long(short, long):
    """How far a test goes under `make test`, and under `make test-long`."""
    return long if os.environ.get("LONG_TESTS") else short


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        for fixture in IMPLIED_BY_FIXTURE.keys() & set(getattr(item, "fixturenames", ())):
            item.add_marker(IMPLIED_BY_FIXTURE[fixture])
    # Browser tests that follow one another share a Chromium.
    items.sort(key=lambda item: bool(item.get_closest_marker("browser")))
    for marker, variable in ONLY_WITH_VARIABLE.items():
        if not os.environ.get(variable):
            left_out = [item for item in items if item.get_closest_marker(marker)]
            items[:] = [item for item in items if not item.get_closest_marker(marker)]
            config.hook.pytest_deselected(items=left_out)


def pytest_terminal_summary(terminalreporter):
    if not os.environ.get("DATABASE_URL"):
        terminalreporter.write_line("Tests that need PostgreSQL were left out: DATABASE_URL is not set.")


def fail_if_skipped(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped under CI=true. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))
