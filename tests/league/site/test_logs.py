import io
import logging

import httpx
import pytest
from django.db import OperationalError
from django.test import Client

from league.live.tokens import StreamToken, sign
from league.players.sign_in import sign_in_path
from league.site.logs import redact
from tests.nights import make_players, start_night, table_of


@pytest.fixture
def log():
    """What the site's own handler writes."""
    (handler,) = (handler for handler in logging.getLogger().handlers if handler.name == "stderr")
    handler.filters[0].logged_at.clear()
    before = handler.setStream(written := io.StringIO())
    yield written
    handler.setStream(before)


def test_a_refused_sign_in_is_logged_without_its_link(club, log):
    (player,) = make_players(1)
    assert Client(enforce_csrf_checks=True).post(sign_in_path(player)).status_code == 403
    assert "CSRF cookie not set.): /in/[hidden]/" in log.getvalue()


def test_a_mistyped_link_is_not_logged_even_when_missing_pages_are(club, client, log, caplog):
    with caplog.at_level(logging.WARNING, "django.request"):
        client.get("/inn/short-secret/")
    assert "Not Found: /inn/[hidden]\n" in log.getvalue()


def test_a_traceback_names_the_code_and_holds_no_card_or_link(club, log, monkeypatch):
    table, (player,) = table_of(start_night(2)), make_players(1)

    def fail(request, token):
        raise ValueError(table.record, token, sign(StreamToken("table", 1, 1, "en", "seal")))

    monkeypatch.setattr("league.players.views.sign_in_by_link", fail)
    assert Client(raise_request_exception=False).post(sign_in_path(player)).status_code == 500
    text = log.getvalue()
    assert "ValueError" in text and "in sign_in" in text and text.count("[card]") >= 36
    assert player.link_token not in text and sign(StreamToken("table", 1, 1, "en", "seal"))[-20:] not in text
    assert not any(card in text.partition("ValueError: ")[2] for card in ("Kh", "Td", "6c", "As"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("GET /live/stream?t=abc:def&t=ghi failed", "GET /live/stream?t=[hidden] failed"),
        ("Authorization: Bearer abc.def", "Authorization: Bearer [hidden]"),
        ("redis://:hush@localhost/0", "redis://:[hidden]@localhost/0"),
        ("DETAIL:  Failing row contains (1, Anna)", "DETAIL: [hidden]"),
        ("holds K♥ and 10♠", "holds [card] and [card]"),
        ("Made 2027-01-15-180000-daily.trikon", "Made 2027-01-15-180000-daily.trikon"),
        ("MultipleObjectsReturned in back_up_before_migrating", None),
    ],
)
def test_secrets_are_hidden_and_the_rest_is_kept(line, expected):
    assert redact(line) == (expected or line)


def test_the_embedded_site_also_keeps_its_log_in_its_folder(running_site):
    refused = httpx.post(f"{running_site.local_url}/setup/a-secret/", trust_env=False, timeout=60)
    assert refused.status_code == 403
    assert "/setup/[hidden]/" in (running_site.home / "trikon.log").read_text()


def test_a_lost_database_is_one_line_however_often_it_fails(log):
    for _failure in range(5):
        logging.getLogger("celery.app.trace").error("Task failed", exc_info=OperationalError("no answer"))
    (line,) = log.getvalue().splitlines()
    assert line.endswith("Cannot use the database (no answer); play goes on once it answers.")
