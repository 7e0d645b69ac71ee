import pytest

from league.seasons.lifecycle import current_season


@pytest.fixture
def season(club):
    return current_season()
