import pytest

from tournaments.api.protocol.access import Pace


@pytest.fixture(autouse=True)
def _no_requests_counted_yet():
    Pace.cache.clear()
