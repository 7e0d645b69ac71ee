import pytest

from tests.lobby.evening import members, scheduled  # noqa: F401


@pytest.fixture
def desk(client, organiser):
    client.force_login(organiser)
    return client
