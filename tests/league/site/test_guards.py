"""Wrong passwords, large requests, and a way back in."""

import http.client
import json
import socket
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from league.audit.models import AuditEntry
from league.players.sign_in import sign_in_path
from league.site.lanes import THREADS
from tests.conftest import make_staff
from tests.nights import make_players

ROOM, RIGHT = "192.0.2.1", "correct horse"


def attempt(name, password="wrong", *, address=ROOM, browser=None):
    form = {"username": name, "password": password, "next": "/admin/"}
    response = (browser or Client()).post("/admin/login/", form, REMOTE_ADDR=address)
    return "in" if response.status_code == 302 else "limited" if "Too many" in response.text else "wrong"


def test_a_sign_in_name_works_in_any_case_and_a_password_in_its_own(club, client):
    make_staff("Алёна", "organiser")
    assert [attempt(name, RIGHT) for name in ("Алёна", "алена ", "Алина")] == ["in", "in", "wrong"]
    page = client.post("/admin/login/", {"username": "Алёна", "password": RIGHT.upper()}).text
    assert "Check Caps Lock" in page and "Username" not in page


def test_five_wrong_passwords_shut_that_account_for_a_quarter_of_an_hour(organiser, clock):
    assert [attempt(name) for name in ["organiser", "Organiser"] * 3] == ["wrong"] * 5 + ["limited"]
    clock.shift(timedelta(minutes=14))
    assert attempt("organiser", RIGHT) == "limited"
    clock.shift(timedelta(minutes=1))
    assert attempt("organiser", RIGHT) == "in"


def test_a_guesser_locks_out_nobody_else_in_the_room(organiser, referee):
    laptop, phone = Client(), Client()
    assert attempt("organiser", RIGHT, browser=laptop) == "in"
    laptop.post("/admin/logout/")
    assert [attempt("organiser") for _guess in range(6)][-1] == "limited"
    assert attempt("referee", RIGHT) == attempt("organiser", RIGHT, browser=laptop) == "in"
    phone.post(sign_in_path(make_players(1)[0]), REMOTE_ADDR=ROOM)
    assert "_auth_user_id" in phone.session
    assert attempt("organiser") == "limited"


def test_guesses_from_many_addresses_are_counted_together(organiser):
    assert [attempt("organiser", address=f"192.0.2.{n}") for n in range(31)] == ["wrong"] * 30 + ["limited"]


def test_signing_in_clears_the_count(organiser):
    tries = (["wrong"] * 4 + [RIGHT]) * 2
    assert [attempt("organiser", password) for password in tries] == (["wrong"] * 4 + ["in"]) * 2


def test_an_organiser_who_lost_the_password_gets_back_in_at_once(organiser, referee, capsys):
    assert [attempt("organiser") for _guess in range(6)][-1] == "limited"
    call_command("reset_password", "--json")
    answer = json.loads(capsys.readouterr().out)
    assert (attempt("organiser", RIGHT), attempt(answer["username"], answer["password"])) == ("wrong", "in")
    assert AuditEntry.objects.filter(act="Set a new password", subject_id=organiser.pk).exists()

    make_staff("second", "organiser")
    with pytest.raises(CommandError, match="organiser, referee, second"):
        call_command("reset_password")


@pytest.mark.parametrize(("path", "megabytes"), [("/sign-out/", 1), ("/admin/login/", 8)])
def test_a_request_past_the_limit_is_told_the_limit(club, client, path, megabytes):
    def send(size, **headers):
        return client.post(path, b"x" * size, content_type="text/plain", headers=headers)

    assert send(megabytes * 2**20).status_code != 413
    assert send(megabytes * 2**20 + 1).json()["code"] == "too_large"
    page = send(megabytes * 2**20 + 1, accept="text/html", accept_language="ru")
    assert (page.status_code, f"не больше {megabytes} МБ" in page.text) == (413, True)


def test_a_large_body_is_refused_unread_and_slow_ones_hold_up_nobody(running_site):
    def announce(size):
        line = socket.create_connection(("127.0.0.1", running_site.port), timeout=30)
        head = f"POST /i18n/setlang/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n"
        form = f"Content-Type: application/x-www-form-urlencoded\r\nCookie: csrftoken={'a' * 32}\r\n\r\n"
        line.sendall((head + form).encode())
        return line

    with ExitStack() as lines:
        assert lines.enter_context(announce(10**10)).recv(12) == b"HTTP/1.1 413"
        for _phone in range(THREADS + 1):
            lines.enter_context(announce(10))
        assert running_site.get("/setup/").status_code == 200

    unstated = http.client.HTTPConnection("127.0.0.1", running_site.port, timeout=30)
    unstated.request("POST", "/i18n/setlang/", iter([b"x" * 2**20, b"x"]))
    assert unstated.getresponse().status == 413
    unstated.close()


def test_setting_the_clock_back_does_not_lengthen_the_wait_after_wrong_passwords(organiser, clock):
    assert [attempt("organiser") for _guess in range(6)][-1] == "limited"
    clock.shift(timedelta(hours=-3))
    assert attempt("organiser", RIGHT) == "limited"
    clock.shift(timedelta(minutes=15))
    assert attempt("organiser", RIGHT) == "in"
