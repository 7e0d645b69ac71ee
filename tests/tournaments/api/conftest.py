import pytest

from tournaments.api.permissions import Throttle


@pytest.fixture(autouse=True)
def _no_requests_counted_yet():
    Throttle.cache.clear()
