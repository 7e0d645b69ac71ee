from importlib import import_module

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from league.membership.anonymising import anonymise
from league.membership.merging import merge
from league.players.club import cached_club, change_club, current_club
from league.players.labels import NUMBERS, relabel
from league.players.members import add_player, add_practice_player, change_player
from league.players.models import FormerName, Player
from league.refusals import Forbidden, Refused
from tests.league.players.old_models import apps_of_early_migrations


def labels(field="label"):
    return list(Player.objects.members().order_by("pk").values_list(field, flat=True))


def test_namesakes_are_told_apart_by_nickname_or_else_by_number(club):
    add_player("Ёлкин Пётр", nickname="Ёж", by=None)
    assert labels() == ["Ёлкин Пётр"]
    assert add_player("елкин петр", by=None).label == "елкин петр #2"
    assert labels() == ["Ёлкин Пётр (Ёж)", "елкин петр #2"]


def test_a_renamed_player_leaves_their_namesake_a_plain_name(club):
    add_player("Ann", by=None)
    assert change_player(add_player("Ann", by=None), name="Anna", by=None).label == "Anna"
    assert labels() == ["Ann", "Anna"]


def test_a_club_of_nicknames_shows_the_public_no_real_name(club):
    add_player("Ann Lee", nickname="Owl", by=None)
    nameless = add_player("Bob Ray", by=None)
    change_club(nicknames_only=True, by=None)
    add_player("Cy Dow", nickname="owl", by=None)
    assert labels() == ["Owl #1", f"Player #{nameless.pk}", "owl #2"]
    assert labels("full_label") == ["Ann Lee", "Bob Ray", "Cy Dow"]
    assert not Player.objects.search("lee", public=True)
    assert Player.objects.search("lee").count() == 1
    change_club(nicknames_only=False, by=None)
    assert labels() == ["Ann Lee", "Bob Ray", "Cy Dow"]


def test_a_namesakes_number_never_changes_and_is_not_given_again(club):
    change_club(nicknames_only=True, by=None)
    first, second, third = (add_player("Ann", nickname="Owl", by=None) for _each in range(3))
    anonymise(first, by=None)
    assert (labels("full_label")[1:], labels()[1:]) == (["Ann #2", "Ann #3"], ["Owl #2", "Owl #3"])
    anonymise(third, by=None)
    assert labels()[1] == "Owl #2"
    fourth = add_player("Ann", nickname="Owl", by=None)
    assert (fourth.full_label, fourth.label) == ("Ann #4", "Owl #4")
    assert change_player(second, name="Anne", by=None).full_label == "Anne"
    assert change_player(second, name="Ann", by=None).full_label == "Ann #2"


def test_a_merge_moves_no_other_namesakes_number_and_anonymising_forgets_former_names(club):
    first, second, _third = (add_player("Ann", by=None) for _each in range(3))
    merge(second, first, by=None)
    assert labels() == ["Ann #2", "Ann #3"]
    anonymise(second, by=None)
    assert not FormerName.objects.exists()


def test_the_migration_keeps_the_numbers_that_were_shown(club):
    for name, nickname in [("Ann", "x"), ("Bob", "x"), ("ann", ""), ("Ann", "")]:
        add_player(name, nickname=nickname, by=None)
    Player.objects.update(**dict.fromkeys(NUMBERS, 0))
    import_module("league.players.migrations.0002_namesake_numbers").number_as_shown(
        apps_of_early_migrations(), None
    )
    stored = Player.objects.order_by("pk").values_list(*NUMBERS)
    assert list(stored) == [(1, 3, 1, 2), (1, 1, 2, 2), (2, 3, 0, 0), (3, 3, 0, 0)]


STEPS = st.tuples(st.integers(0, 5), st.sampled_from(["Ann", "ANN", "Bob"]), st.sampled_from(["", "x", "y"]))


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(STEPS, max_size=8), nicknames_only=st.booleans())
def test_labels_kept_step_by_step_are_unique_and_as_if_made_afresh(club, steps, nicknames_only):
    Player.objects.all().delete()
    change_club(nicknames_only=nicknames_only, by=None)
    players = []
    for index, name, nickname in steps:
        if index < len(players):
            change_player(players[index], name=name, nickname=nickname, by=None)
        else:
            players.append(add_player(name, nickname=nickname, by=None))
    kept = labels(), labels("full_label")
    relabel(current_club())
    assert kept == (labels(), labels("full_label"))
    assert [len(set(each)) for each in kept] == [len(players)] * 2


@pytest.mark.parametrize("text", ["ёлкин", "ЕЛКИН", "петр  ЁЛК", "еж"])
def test_search_ignores_case_and_yo(club, text):
    found = add_player("Ёлкин Пётр", nickname="Ёж", by=None)
    add_player("Ким Виктор", by=None)
    assert list(Player.objects.search(text)) == [found]


def test_guests_and_the_retired_are_left_out_of_lists(club):
    playing = add_player("Ann", by=None)
    retired = change_player(add_player("Bob", by=None), retired=True, by=None)
    assert add_practice_player("Ann").label == "Ann"
    assert list(Player.objects.members()) == [playing, retired]
    assert list(Player.objects.active()) == [playing]


@pytest.mark.parametrize("details", [{"name": " "}, {"name": "x" * 151}, {"name": "Ann", "email": "no"}])
def test_bad_details_are_refused(club, details):
    with pytest.raises(Refused):
        add_player(**details, by=None)
    assert not Player.objects.exists()


def test_only_an_organiser_adds_players(referee):
    with pytest.raises(Forbidden):
        add_player("Ann", by=referee)


def test_a_request_reads_the_club_once_yet_sees_its_own_change(club, django_assert_num_queries):
    with cached_club():
        with django_assert_num_queries(1):
            assert current_club() is current_club()
        change_club(name="Renamed", by=None)
        assert current_club().name == "Renamed"
