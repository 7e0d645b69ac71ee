import pytest
from django.test import Client
from django.views.defaults import server_error


@pytest.mark.parametrize("address", ["/nowhere/", "/tournaments/9/", f"/season/{'9' * 30}/"])
def test_a_wrong_address_gets_the_sites_own_page(client, club, address):
    answer = client.get(address)
    assert answer.status_code == 404
    assert "There is no such page" in answer.text


def test_a_stale_form_says_what_to_do(club):
    answer = Client(enforce_csrf_checks=True).post("/i18n/setlang/", {"language": "ru"})
    assert answer.status_code == 403
    assert "reload the page" in answer.text


def test_the_page_for_a_failure_needs_no_database(rf):
    assert "Something went wrong" in server_error(rf.get("/")).text
