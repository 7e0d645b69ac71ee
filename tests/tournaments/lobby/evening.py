"""A small club and its tournament, for the tests of pages."""

from datetime import timedelta

import pytest
from django.utils import timezone

from league.players.members import add_player
from tournaments.events.entries import enter_all
from tournaments.events.scheduling import schedule

NAMES = ["Анна Ёлкина", "Boris <b>Bold</b>", "Vera", "Gleb", "Daria"]


def schedule_for(players, **settings):
    usual = {"name": "Friday Bank", "game": "bank", "starts_at": timezone.now() + timedelta(days=1)}
    tournament = schedule(by=None, **usual | settings)
    enter_all(tournament, players, by=None)
    return tournament


@pytest.fixture
def members(club):
    return [add_player(name, by=None) for name in NAMES]


@pytest.fixture
def scheduled(members):
    return schedule_for(members)
