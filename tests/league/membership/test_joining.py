import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from league.desk import joining as join_views
from league.ledger.accounts import club_balance
from league.membership import joining
from league.players.club import change_club
from league.players.members import add_player
from league.players.models import JoinRequest, Player

ASKED = {"name": "<b>Ace</b> Ёлкин", "phone": "8 900 111-22-33"}


@pytest.fixture(autouse=True)
def _open_club(club):
    cache.clear()
    change_club(open_to_requests=True, welcome_chips=300, by=None)


def test_a_request_makes_a_member_only_once_it_is_approved(client, organiser):
    for _twice in range(2):
        assert "with the organiser" in Client().post("/join/", ASKED, follow=True).text
    assert not Player.objects.exists()
    client.force_login(organiser)
    assert "Requests to join: 1" in client.get("/admin/").text
    approve = f"/admin/members/requests/{JoinRequest.objects.get().pk}/approve/"
    card = client.post(approve, follow=True)
    assert "already been answered" in client.post(approve, follow=True).text
    player = Player.objects.get()
    assert (player.name, player.phone, club_balance(player.pk)) == (*ASKED.values(), 300)
    assert player.link_token in card.text


def test_only_an_organiser_answers_and_a_declined_request_leaves_nothing(client, organiser, treasurer):
    add_player("Old hand", phone="+7 900 1112233", by=None)
    Client().post("/join/", ASKED)
    decline = f"/admin/members/requests/{JoinRequest.objects.get().pk}/decline/"
    client.force_login(treasurer)
    assert client.post(decline).status_code == client.get("/admin/members/requests/").status_code == 403
    client.force_login(organiser)
    page = client.get("/admin/members/requests/").text
    assert "Old hand" in page
    assert "&lt;b&gt;Ace" in page
    client.post(decline)
    assert (JoinRequest.objects.count(), Player.objects.count()) == (0, 1)


def test_the_door_follows_its_own_setting_and_not_members_only(client):
    change_club(members_only=True, by=None)
    assert "/join/" in client.get("/", follow=True).text
    assert client.get("/join/").status_code == 200
    change_club(open_to_requests=False, by=None)
    assert "/join/" not in client.get("/", follow=True).text
    assert client.post("/join/", ASKED).status_code == 404


@pytest.mark.parametrize(
    ("module", "limit"), [(join_views, "MAX_JOIN_REQUESTS_PER_HOUR"), (joining, "MAX_WAITING")]
)
def test_a_flood_is_refused_and_what_was_typed_is_kept(client, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    client.post("/join/", ASKED)
    assert 'value="Second"' in client.post("/join/", {"name": "Second"}).text
    assert JoinRequest.objects.count() == 1


def test_a_visitor_who_has_asked_is_offered_the_rules(client):
    page = client.post("/join/", ASKED, follow=True)
    assert f'href="{reverse("lobby:games")}">Meanwhile, learn the games' in page.text
