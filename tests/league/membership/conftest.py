import pytest
from django.apps import apps
from django.test import Client

from league.ledger.opening_balances import give_opening_chips
from league.players.members import add_player
from league.players.sign_in import sign_in_path
from tests.nights import make_players, play_until, start_night


@pytest.fixture
def rival(club):
    [player] = make_players(1)
    give_opening_chips({player.pk: 1000}, by=None)
    return player


@pytest.fixture
def zoya(club):
    player = add_player("Зоя Редкая", nickname="Выдра", email="zoya@example.org", phone="555-0199", by=None)
    give_opening_chips({player.pk: 500}, by=None)
    return player


@pytest.fixture
def desk(client, organiser):
    client.force_login(organiser)
    return client


def played(*players, **settings):
    night = start_night(list(players), game="seka", round_count=1, hands_per_round=2, buy_in=100, **settings)
    play_until(night)
    return night


def phone_of(player):
    phone = Client()
    phone.post(sign_in_path(player))
    assert is_signed_in(phone)
    return phone


def is_signed_in(phone):
    return phone.get("/games/").wsgi_request.user.is_authenticated


def whole_database():
    return repr([list(model._base_manager.values_list()) for model in apps.get_models()]).casefold()
