from functools import partial

import pytest

from league.ledger.accounts import issuer
from league.membership.roster_import import import_roster
from league.players.members import add_player
from league.players.models import Club, Player, User
from league.players.roles import Role
from league.players.setup import set_up_club
from league.players.staff import change_staff
from league.refusals import Refused
from tests.conftest import make_staff
from tests.harness.racing import race
from tests.league.players.samples import sample

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def refusals(results):
    return [result.code for result in results if isinstance(result, Refused)]


def test_two_first_starts_at_once_make_one_club_and_one_organiser():
    results = race(*(partial(set_up_club, name, username=name, password="correct horse") for name in "ab"))
    assert refusals(results) == ["already_set_up"]
    assert Club.objects.get().name == User.objects.get().username


def test_one_roster_imported_twice_at_once_gives_its_chips_once(club):
    race(*[partial(import_roster, sample("clean.csv"), by=None)] * 2)
    assert (Player.objects.count(), issuer().balance) == (13, -28_200)


def test_namesakes_added_at_once_are_told_apart(club):
    race(*[partial(add_player, "Ann", by=None)] * 3)
    assert [player.label for player in Player.objects.all()] == ["Ann #1", "Ann #2", "Ann #3"]


def test_two_organisers_cannot_both_step_down(organiser):
    step_down = partial(change_staff, roles=[Role.REFEREE], player=None, is_active=True, by=None)
    both = [organiser, make_staff("second", Role.ORGANISER)]
    results = race(*(partial(step_down, user, username=user.username) for user in both))
    assert refusals(results) == ["last_organiser"]
