import pytest

from tests.tournaments.lobby.evening import members, scheduled  # noqa: F401


@pytest.fixture
def desk(client, organiser):
    client.force_login(organiser)
    return client
