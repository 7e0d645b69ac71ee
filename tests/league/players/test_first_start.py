import pytest
from django.urls import reverse

from league.players.models import Club, User
from league.players.roles import roles_of
from league.players.setup import set_up_club, setup_path
from league.refusals import Refused

pytestmark = pytest.mark.django_db
ANSWERS = {"name": "Клуб", "language": "ru", "time_zone": "Europe/Moscow", "username": "anna"}
ANSWERS |= {"password": "correct horse", "password_again": "correct horse"}


@pytest.mark.parametrize("path", ["/", "/admin/", "/sign-in/"])
def test_until_then_every_page_says_where_the_link_is_without_giving_it(client, path):
    page = client.get(path, follow=True)
    assert "one-time link" in page.text
    assert setup_path() not in page.text


def test_until_then_pages_speak_the_browsers_language(client):
    page = client.get("/setup/", headers={"Accept-Language": "ru-RU,ru"})
    assert "Клуб ещё не создан" in page.text
    assert page["Content-Language"] == "ru"
    assert "Accept-Language" in page["Vary"]


def test_the_link_makes_the_club_and_signs_in_an_organiser_with_every_role(client):
    page = client.post(setup_path(), ANSWERS, follow=True)
    assert (page.request["PATH_INFO"], page["Content-Language"]) == ("/admin/", "ru")
    assert roles_of(User.objects.get()) == {"organiser", "referee", "treasurer"}
    assert Club.objects.get().time_zone == "Europe/Moscow"


def test_the_link_works_once(client):
    path = setup_path()
    set_up_club("First", username="anna", password="correct horse")
    client.post(path, ANSWERS | {"username": "boris"})
    with pytest.raises(Refused, match="already set up"):
        set_up_club("Second", username="boris", password="correct horse")
    assert (setup_path(), Club.objects.get().name, User.objects.count()) == (None, "First", 1)


def test_a_wrong_link_sets_up_nothing(client):
    assert client.post(reverse("setup:club", args=["0" * 32]), ANSWERS).status_code == 404
    assert not Club.objects.exists()


@pytest.mark.parametrize(
    "wrong",
    [
        {"password_again": "other"},
        {"password": "password", "password_again": "password"},
        {"time_zone": "../etc"},
        {"username": "two words"},
    ],
)
def test_a_bad_answer_leaves_the_link_working(client, wrong):
    assert client.post(setup_path(), ANSWERS | wrong).context["form"].errors
    assert setup_path()
    assert not User.objects.exists()
