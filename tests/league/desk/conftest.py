import pytest

from tests.tournaments.payouts.books import finished_night


@pytest.fixture
def night(club):
    return finished_night()


@pytest.fixture
def desk(client, treasurer):
    client.force_login(treasurer)
    return client
