import httpx
import pytest

from league.seasons.models import Night
from tests.nights import make_players, play_until
from tournaments.events.models import Tournament
from tournaments.rehearsal.practice import start_practice


@pytest.mark.parametrize("door", ["/demo/staff/", "/demo/play/bank/"])
def test_the_doors_do_not_exist_outside_the_demo(club, client, door):
    assert client.get(door).status_code == client.post(door).status_code == 404


def test_practice_counts_nowhere_and_a_new_one_ends_the_last(club):
    [player] = make_players(1)
    start_practice(player, "seka")
    start_practice(player, "bank")
    first, second = Tournament.objects.order_by("pk")
    Tournament.objects.update(gap_seconds=0)
    second.rounds.get().tables.update(gap_seconds=0, next_deal_at=second.started_at)
    play_until(second)
    assert (first.status, second.status) == ("cancelled", "finished")
    assert not Night.objects.exists()
    assert not player.accounts.filter(chips="club").exists()


def test_the_demo_has_a_season_a_night_in_play_and_its_doors(new_site):
    site = new_site(migrated=False).start("--demo").wait_until_healthy()
    assert not (site.home / "trikon.sqlite3").exists()
    for door, arrival in [("play/bank", "/tables/"), ("play/seka", "/tables/"), ("staff", "/admin/")]:
        with httpx.Client(
            base_url=site.local_url, follow_redirects=True, trust_env=False, timeout=60
        ) as visitor:
            home = visitor.get("/").text
            page = visitor.post(f"/demo/{door}/", headers={"X-CSRFToken": visitor.cookies["csrftoken"]})
        assert page.status_code == 200
        assert page.url.path.startswith(arrival)
        assert "login" not in page.url.path
    assert "Sample season" in home
    assert "Club night" in home
    assert "/admin/disputes/dispute/1/" in page.text
    assert (
        "Сейчас играют" in httpx.get(site.local_url, headers={"Accept-Language": "ru"}, trust_env=False).text
    )
    assert "№6" in home
    assert "Eli Deuce" in httpx.get(httpx.URL(site.local_url).join("/open-tables/"), trust_env=False).text
    assert site.command("verify").returncode == 0
    assert site.stop() == 0
