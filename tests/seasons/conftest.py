import pytest

from league.seasons.calendar import current_season


@pytest.fixture
def season(club):
    return current_season()
