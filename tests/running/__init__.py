"""Real processes for tests: `trikon serve`, Redis, Celery workers and Chromium."""

pytest_plugins = [
    "tests.running.selection",
    "tests.running.sites",
    "tests.running.server_mode",
    "tests.running.browsers",
]
