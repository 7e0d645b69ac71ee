"""Costly answers are made once, and are never stale or shown to the wrong reader."""

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test import Client, RequestFactory

from league.players.club import change_club
from league.players.models import Player
from league.seasons.models import Night
from tests.harness.racing import race
from tests.tournaments.lobby.sharing.test_sharing import files_of, frames_of, rows_of
from tournaments.lobby import caching
from tournaments.lobby.views import sharing


@pytest.fixture(autouse=True)
def _keep_every_frame(monkeypatch):
    caching.cache.clear()
    monkeypatch.setattr(caching, "MIN_FRAME_LENGTH", 0)


def text_of(client, path):
    response = client.get(path)
    return str(rows_of(response)) if path.endswith("xlsx") else response.text


def addresses_of(night):
    own = f"/tournaments/{night.pk}/"
    return [*files_of(night), *frames_of(night), "/season/", own, f"{own}seating/", f"{own}?page=2"]


@pytest.mark.django_db(transaction=True)
def test_a_file_that_many_ask_for_at_once_is_made_once(night, monkeypatch):
    made, make = [], sharing.results_sheet
    monkeypatch.setattr(sharing, "results_sheet", lambda season: made.append(season) or make(season))
    paths = [f"/season/{night.season_id}/results.xlsx?from={number}" for number in range(6)]
    files = race(*(lambda path=path: Client().get(path).content for path in paths))
    assert (len(made), len(set(files)), files[0][:2]) == (1, 1, b"PK")


def test_a_kept_page_is_not_drawn_again(client, night):
    for path, part in [("/season/", "season"), (f"/tournaments/{night.pk}/seating/", "seating")]:
        drawn = [[template.name for template in client.get(path).templates] for _twice in range(2)]
        assert [f"lobby/live/{part}.html" in names for names in drawn] == [True, False]


def test_a_change_shows_at_once_even_if_nothing_announced_it(client, night):
    assert all("Анна Ёлкина" in text_of(client, path) for path in addresses_of(night))
    with connection.cursor() as cursor:
        cursor.execute("UPDATE players_player SET label = 'Renamed' WHERE label = 'Анна Ёлкина'")
    assert all("Renamed" in text_of(client, path) for path in addresses_of(night))
    Night.objects.update(name="Another name")
    assert "Another name" in text_of(client, files_of(night)[-1])


def test_nothing_kept_crosses_privacy_settings_or_languages(client, night):
    for path in addresses_of(night):
        client.get(path)
    change_club(nicknames_only=True, by=None)
    assert not [path for path in addresses_of(night) if "Ёлкина" in text_of(client, path)]
    client.cookies["django_language"] = "ru"
    assert all("Игрок" in text_of(client, path) for path in files_of(night))
    change_club(members_only=True, by=None)
    assert {client.get(path).status_code for path in addresses_of(night)} == {302, 403}


def test_a_kept_view_is_never_told_who_asks(organiser):
    @caching.cached_view("rows")
    def view(request):
        return HttpResponse(f"{request.user} {request.GET.urlencode()} {Player.objects.count()}")

    for rows in ("1", "2"):
        request = RequestFactory().get("/", {"rows": rows, "other": "x"})
        request.user = organiser
        assert view(request).text == f"AnonymousUser rows={rows} 0"
