"""No page grows with the field: each shows a part, and its links lead to everyone."""

from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup

from tests.league.seasons import past
from tests.nights import make_night, start_night
from tournaments.lobby.views import rounds, seasons, tournament


@pytest.fixture(autouse=True)
def _small_pages(club, monkeypatch):
    for name, size in {"PLAYERS_PER_PAGE": 4, "TABLES_PER_PAGE": 2, "MAX_TABLES_UNPAGED": 9}.items():
        monkeypatch.setattr(tournament, name, size)
    monkeypatch.setattr(rounds, "TABLES_PER_PAGE", 2)


def turn_pages(client, address, selector):
    """What the selector finds on each page."""
    found = []
    while address:
        page = BeautifulSoup(client.get(address).text, "html.parser").main
        found.append([tag.get("data-player") for tag in page.select(selector)])
        following = page.select_one("a[rel=next]")
        address = following and urljoin(address, following["href"])
    return found


def assert_everyone_once(night, pages):
    assert [len(page) for page in pages] == [4, 4, 2]
    shown = sorted(int(pk) for page in pages for pk in page)
    assert shown == sorted(night.entries.values_list("player_id", flat=True))


def test_standings_seating_and_banks_are_paged(client):
    night = start_night(10, table_size=2, round_count=2)
    own = f"/tournaments/{night.pk}/"
    assert_everyone_once(night, turn_pages(client, own, "tr[data-player]"))
    for query in ("", "?round=2", "?round=77&page=x"):
        assert_everyone_once(night, turn_pages(client, f"{own}seating/{query}", "li[data-player]"))
    first, second = (client.get(f"{own}seating/{query}").text for query in ("", "?round=2"))
    assert 'href="?round=2"' in first
    assert ["A plan, which may change" in page for page in (first, second)] == [False, True]
    assert [len(page) for page in turn_pages(client, f"{own}rounds/1/banks/", ".seated")] == [2, 2, 1]


def test_the_list_of_entries_is_paged(client):
    night = make_night(10)
    assert_everyone_once(night, turn_pages(client, f"/tournaments/{night.pk}/", "li[data-player]"))


def test_a_club_night_shows_all_its_rounds_on_one_page(client):
    night = start_night(6, table_size=2, round_count=3)
    assert [len(page) for page in turn_pages(client, f"/tournaments/{night.pk}/seating/", ".seated")] == [9]


def test_the_pages_that_print_hold_everyone(client, monkeypatch):
    monkeypatch.setattr(seasons, "PAGE_SIZE", 2)
    night = start_night(10, table_size=2)
    past.night(night.season, 1, A=1, B=2, C=3)
    for address, everyone in ((f"/tournaments/{night.pk}/", 10), ("/season/", 3)):
        whole = BeautifulSoup(client.get(address).text, "html.parser").select_one("[data-print]")[
            "data-print"
        ]
        assert len(turn_pages(client, address, "tr[data-player]")) > 1
        assert [len(page) for page in turn_pages(client, address + whole, "tr[data-player]")] == [everyone]
