import os
import time

import pytest
from django.urls import reverse

from league.live.site_url import OUTSIDE, OutsideVisit
from league.players import one_time_links
from league.players.setup import setup_path
from tests.league.players.test_first_start import ANSWERS

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.TRIKON_HOME = tmp_path


@pytest.mark.parametrize("page", ["club", "restore", "password"])
def test_a_link_is_closed_outside_even_where_staff_are_let_in(client, page):
    token = one_time_links.new_reset_token() if page == "password" else one_time_links.setup_token()
    path, visit = reverse(f"setup:{page}", args=[token]), OutsideVisit("club.invalid", open_to_staff=True)
    assert client.get(path).status_code == 200
    assert client.get(path, **{"asgi.scope": {OUTSIDE: visit}}).status_code == 403


def test_a_reset_link_runs_out_and_the_set_up_secret_is_none(client, organiser, tmp_path):
    assert client.get(reverse("setup:password", args=[one_time_links.setup_token()])).status_code == 404
    path = reverse("setup:password", args=[one_time_links.new_reset_token()])
    (file,) = tmp_path.glob("trikon.reset-*")
    for minutes, status in ((14, 200), (16, 404)):
        os.utime(file, (0, time.time() - minutes * 60))
        assert client.get(path).status_code == status


def test_a_new_club_keeps_a_lost_ones_backups_out_of_its_own_way(client, tmp_path):
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups" / "2026-01-01-000000-daily.trikon").write_text("kept")
    client.post(setup_path(), ANSWERS)
    assert [path.read_text() for path in tmp_path.glob("backups-until-*/*")] == ["kept"]
    assert not (tmp_path / "backups").exists()
