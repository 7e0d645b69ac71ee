"""Divisions as the organiser, a player, a visitor and a program meet them."""

from datetime import time, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from league.players.sign_in import login_for
from league.refusals import Refused
from league.seasons.divisions.editing import place_players, set_divisions
from league.seasons.divisions.lineup import Lineup
from league.seasons.models import Season
from tests.everywhere.forms import form_for
from tests.league.seasons.divided import divide, zones
from tests.league.seasons.past import member, night, table
from tests.nights import make_night
from tests.tournaments.api.callers import Caller
from tournaments.events.divisions import division_of, set_night_divisions
from tournaments.events.entries import enter
from tournaments.events.models import Tournament
from tournaments.events.scheduling import reschedule
from tournaments.events.series.lifecycle import start_series
from tournaments.events.validation import BadSettings
from tournaments.payouts.season_closing import close_with_moves
from tournaments.payouts.season_final import qualifiers
from tournaments.posts.texts import season_text
from tournaments.publishing.static_copy import make_copy


@pytest.fixture
def played(season):
    divide(season, "A B")
    return night(season, 1, C=1, A=2, D=3, B=4)


def client_of(login):
    client = Client()
    client.force_login(login)
    return client


def test_a_club_without_divisions_sees_none_but_for_one_button(season, organiser):
    night(season, 1, A=1, B=2)
    desk, own = client_of(organiser), f"/season/{season.pk}/"
    for path in ("/", own, own + "standings.csv", "/admin/", "/admin/events/tournament/add/"):
        assert "ivision" not in desk.get(path).text, path
    assert desk.get(f"/admin/seasons/season/{season.pk}/change/").text.count("Divisions") == 1


def test_only_its_own_players_enter_a_divisions_night_by_themselves(season, played, organiser):
    own = make_night([], division=1, starts_at=timezone.now() + timedelta(days=1))
    enter(own, member("A"), by=login_for(member("A")))
    with pytest.raises(Refused, match="is for “Gold”"):
        enter(own, member("C"), by=login_for(member("C")))
    page = client_of(login_for(member("C"))).get(f"/tournaments/{own.pk}/").text
    assert ("is for “Gold”" in page, "Enter the tournament" in page) == (True, False)
    assert enter(own, member("C"), by=organiser).is_active
    with pytest.raises(BadSettings):
        reschedule(own, division=3, by=organiser)


def test_a_night_given_to_one_division_stops_counting_for_the_other_and_says_so(season, played, client):
    set_night_divisions(season, {played.pk: 1}, by=None)
    assert table(season) == [(1, "A", 3), (2, "B", 1), (None, "C", 0), (None, "D", 0)]
    assert "Other divisions" in client.get(f"/season/{season.pk}/players/{member('C').pk}/").text
    with pytest.raises(Refused, match="belongs to a division"):
        set_divisions(season, [], by=None)


def test_a_night_keeps_its_division_when_its_form_is_saved_again(season, played, organiser):
    desk, coming = client_of(organiser), make_night([], division=2)
    set_night_divisions(season, {played.pk: 2}, by=None)
    for night_or_tournament, kind in ((played, "seasons/night"), (coming, "events/tournament")):
        path = f"/admin/{kind}/{night_or_tournament.pk}/change/"
        desk.post(path, form_for(path, desk.get(path)) | {"name": "Renamed"})
        night_or_tournament.refresh_from_db()
        assert (night_or_tournament.name, night_or_tournament.division) == ("Renamed", 2)


def test_a_final_takes_the_higher_division_first_or_only_its_own(season, played):
    def finalists(**settings):
        final = reschedule(make_night([], season=None), by=None, **settings)
        return [line.player.name for line in qualifiers(season, final, 3, 0).finalists]

    assert (finalists(), finalists(division=2)) == (["A", "B", "C"], ["C", "D"])


def test_closing_takes_the_organisers_changes_but_not_those_of_a_stale_page(season, played, organiser):
    desk, path = client_of(organiser), f"/admin/seasons/season/{season.pk}/close/"
    stale = form_for(path, desk.get(path))
    night(season, 2, D=1, X=2, Y=3, C=4)
    desk.post(path, stale)
    assert Season.objects.get().closed_at is None

    desk.post(path, form_for(path, desk.get(path)) | {f"player_{member('B').pk}": "1", "name": "Spring"})

    season.refresh_from_db()
    assert zones(season) == "A B:by_hand | D↑ C X Y"
    assert (season.next_season.name, zones(season.next_season)) == ("Spring", "A B D | C X Y")
    assert "Silver\n🥇 D: 6.00" in season_text(season) and "Going up: D" in season_text(season)
    assert "Gold;2;B;1;0;1;Gold;The organiser" in desk.get(f"/season/{season.pk}/standings.csv").text


def test_a_divisions_series_goes_on_in_the_next_season_beside_another_open_one(season, played):
    Season.objects.create(name="A cup", starts_on=timezone.localdate())
    rule = {"name": "Gold", "first_day": timezone.localdate() + timedelta(days=2), "time": time(19)}
    series = start_series(by=None, settings={"game": "bank", "division": 1, "season": season}, **rule)
    following = close_with_moves(season, by=None, starts_on=rule["first_day"])
    series.refresh_from_db()
    assert series.settings["season"] == following.pk
    assert {division_of(one) for one in Tournament.objects.all()} == {following.divisions.first()}


def test_a_program_divides_places_and_closes(season, organiser):
    desk, path = Caller(organiser), f"seasons/{season.pk}/"
    night(season, 1, A=1, B=2, C=3)
    rows = [{"name": "Gold", "going_down": 1}, {"name": "Silver", "going_up": 1}]
    assert desk.ok("put", path + "divisions/", {"divisions": rows}) == desk.get(path + "divisions/")
    desk.post(path + "placements/", {"players": [{"player": member("C").pk, "division": 1}]})
    assert [row["division"] for row in desk.rows(path + "placements/")] == [2, 2, 1]
    assert [row["player"]["name"] for row in desk.rows(path + "standings/?division=2")] == ["A", "B"]
    assert desk.refusal("post", path + "close/", {"previewed": "old"}) == (409, "stale_preview")
    seen, stays = desk.get(path + "close/preview/"), [{"player": member("C").pk, "division": 1}]
    closed = desk.post(path + "close/", {"previewed": seen["fingerprint"], "changes": stays})
    moves = [(row["next_division"], row["reason"]) for row in desk.rows(path + "moves/")]
    assert moves == [(1, "by_hand"), (1, ""), (2, "")]
    assert Lineup(Season.objects.get(pk=closed["next_season"])).number_of(member("A").pk) == 1


@pytest.mark.slow
def test_a_published_players_pages_follow_a_move_but_not_the_nights_of_others(
    season, played, settings, tmp_path
):
    settings.TRIKON_HOME = tmp_path

    def pages():
        read, own = make_copy("test", "").read, f"players/{member('C').pk}/index.html"
        return read(f"season/{season.pk}/index.html"), read(own) + read(f"season/{season.pk}/{own}")

    tables, own = pages()
    night(season, 2, D=1, A=2, B=3)
    later_tables, later_own = pages()
    assert (later_tables != tables, later_own == own, b"Silver" in own) == (True, True, True)
    place_players(season, {member("C").pk: 1}, by=None)
    assert b"Silver" not in pages()[1]
