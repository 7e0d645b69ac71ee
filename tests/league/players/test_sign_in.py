import pytest
from django.contrib.auth import get_user
from django.http import HttpResponse
from django.test import Client
from django.urls import include, path, reverse

from league.players.club import change_club
from league.players.members import add_player, add_practice_player, change_player
from league.players.models import User
from league.players.sign_in import login_for, revoke_link, sign_in_path

urlpatterns = [path("any-page/", lambda request: HttpResponse()), path("", include("league.site.urls"))]


@pytest.fixture
def ann(club):
    return add_player("<b>Ace</b>", email="ann@example.org", by=None)


def test_a_messengers_preview_signs_nobody_in_and_uses_nothing_up(client, ann):
    page = client.get(sign_in_path(ann))
    assert "&lt;b&gt;Ace&lt;/b&gt;" in page.text
    assert "no-store" in page["Cache-Control"]
    assert not User.objects.exists()
    assert client.post(sign_in_path(ann)).url == "/me/table/"
    assert get_user(client).player == ann


def test_a_link_never_opens_the_admin_even_for_an_organiser_who_plays(client, ann, organiser):
    User.objects.filter(pk=organiser.pk).update(player=ann)
    client.post(sign_in_path(ann))
    assert get_user(client) == login_for(ann) != organiser
    assert client.get("/admin/").url.startswith("/admin/login/")


def test_revoking_ends_that_players_sessions_and_no_others(ann, organiser):
    User.objects.filter(pk=organiser.pk).update(player=ann)
    phone, tablet, neighbour, desk = Client(), Client(), Client(), Client()
    old = sign_in_path(ann)
    phone.post(old)
    tablet.post(old)
    neighbour.post(sign_in_path(add_player("Bob", by=None)))
    desk.force_login(organiser)
    revoke_link(ann, by=organiser)
    signed_in = [get_user(device).is_authenticated for device in (phone, tablet, neighbour, desk)]
    assert signed_in == [False, False, True, True]
    assert phone.post(old).status_code == 404
    phone.post(sign_in_path(ann))
    assert get_user(phone).player == ann


def test_the_link_of_a_retired_player_or_a_guest_does_not_work(client, ann):
    for player in (change_player(ann, retired=True, by=None), add_practice_player("Guest")):
        assert "no longer works" in client.post(sign_in_path(player)).text
    assert not get_user(client).is_authenticated


def test_signing_out_takes_a_post(client, ann):
    client.post(sign_in_path(ann))
    assert client.get(reverse("players:sign_out")).status_code == 405
    client.post(reverse("players:sign_out"))
    assert not get_user(client).is_authenticated


@pytest.mark.urls("tests.league.players.test_sign_in")
def test_a_members_only_site_shows_visitors_only_the_way_in(client, ann):
    change_club(members_only=True, by=None)
    assert client.get("/any-page/").url == reverse("players:sign_in_help")
    assert client.get(reverse("players:sign_in_help")).status_code == 200
    assert client.get("/admin/login/").status_code == 200
    client.post(sign_in_path(ann))
    assert client.get("/any-page/").status_code == 200
