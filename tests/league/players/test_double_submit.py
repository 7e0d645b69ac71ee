import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse

from league.players.models import Player, Receipt
from tests.everywhere.forms import form_for
from tests.harness.racing import race

ADD = "admin:players_player_add"


def form_of(login, address, **typed):
    """A function that sends the same form each time, with the same cookies."""
    client, url = Client(), reverse(address)
    client.force_login(login)
    sent = form_for(url, client.get(url)) | typed

    def send():
        twin = Client()
        twin.cookies.update(client.cookies)
        return twin.post(url, sent)

    return send


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_a_double_click_whose_requests_overlap_acts_once_and_leads_both_to_the_same_page(organiser):
    send = form_of(organiser, ADD, name="Nina Sample")
    first, second, third = race(send, send, send)
    assert first.url == second.url == third.url
    assert Player.objects.count() == 1


def test_a_form_that_was_refused_is_not_remembered(organiser):
    send = form_of(organiser, ADD, name="")
    assert [send().status_code, send().status_code, Receipt.objects.count()] == [200, 200, 0]


def test_a_receipt_holds_nothing_that_was_typed_and_makes_no_session(organiser):
    password = "long enough to keep"
    typed = {"username": "second", "password": password, "password_again": password, "roles": "referee"}
    form_of(organiser, "admin:players_user_add", **typed)()
    assert password not in str(Receipt.objects.values_list().get())
    assert Session.objects.count() == 1
