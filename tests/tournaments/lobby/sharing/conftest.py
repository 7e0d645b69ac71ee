import pytest

from league.players.members import add_player
from tests.nights import play_until, start_night

NAMES = {"=1+1": "", "<b>Ace</b>": "Туз", "Анна Ёлкина": "Сова"}


@pytest.fixture
def players(club):
    people = enumerate(NAMES.items())
    return [
        add_player(name, nickname=nick, email=f"p{n}@example.org", phone=f"555-010{n}", by=None)
        for n, (name, nick) in people
    ]


@pytest.fixture
def night(players):
    night = start_night(players, name='Friday "<i>', game="seka", round_count=2, hands_per_round=1)
    play_until(night)
    return night
