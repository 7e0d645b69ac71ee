"""Which season a night counts in, and which day and name it goes by."""

import re
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from django.utils import translation

from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.refusals import Refused
from league.seasons import lifecycle
from league.seasons.models import Night, Season
from league.seasons.past_nights import PastNight, save_past_night
from league.seasons.results import Finish
from tests.harness.racing import race
from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    make_night,
    make_players,
    play,
    stacked,
    start_night,
    table_of,
)
from tests.tournaments.api.callers import Caller
from tests.tournaments.desk.addresses import url
from tests.tournaments.events.test_series import JAN_22, ahead, fridays
from tournaments.events.entries import enter_all
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.scheduling import copy_tournament, reschedule
from tournaments.events.seasons import close_season
from tournaments.events.series.nights import extend_all
from tournaments.payouts.season_moves import move_to_season
from tournaments.payouts.season_prizes import pay_season_prizes, season_prizes, set_season_pool
from tournaments.payouts.settlement import settle

pytestmark = pytest.mark.usefixtures("clock")
SHORT = {"round_count": 1, "hands_per_round": 1, "gap_seconds": 0, "buy_in": 100, "fee": 20}
NEXT_WEEK = {"name": "Cup", "game": "bank", "starts_at": "2027-01-22T18:00:00Z"}


def open_season(name, **fields):
    season = lifecycle.save_season(Season(name=name, **fields), by=None)
    set_season_pool(season, fee_share=Decimal(100), by=None)
    return season


def pair():
    players = make_players(2)
    give_opening_chips({player.pk: 500 for player in players}, by=None)
    return players


def finish(night):
    play(table_of(night), "bet 20", "stand")
    deal_next(night)
    settle(night.pk)
    night.refresh_from_db()
    return night


def played(**settings):
    return finish(start_night(pair(), PLAYER_LOSES, **SHORT | settings))


def hold(night):
    enter_all(night, pair(), by=None)
    start_now(night, by=None, shuffler=stacked(PLAYER_LOSES))
    return finish(night)


def points(season):
    return [line.points for line in season.lines.order_by("pk")]


def test_a_weekly_night_counts_in_the_season_that_is_open_when_it_starts(client, organiser, clock):
    client.force_login(organiser)
    old = open_season("Old")
    fridays(SHORT, weeks_ahead=5)
    played()
    closing = f"/admin/seasons/season/{old.pk}/close/"
    page = client.get(closing).text
    assert [night.name in page for night in ahead()] == [True] * 5
    client.post(closing, {"confirmed": "yes"})
    assert pay_season_prizes(old, by=None).pool == 40

    # Making a night between two seasons opens none beside the organiser's own.
    clock.shift(timedelta(days=7))
    extend_all()
    new = open_season("New")
    api = Caller()
    assert [row["season"] for row in api.rows("tournaments/?status=scheduled")] == [new.pk] * 6
    assert len(api.rows(f"tournaments/?season={new.pk}")) == 6
    assert hold(ahead()[0]).season == new
    assert (season_prizes(old).pool, season_prizes(new).pool, points(new)) == (40, 40, [2, 1])
    assert Season.objects.count() == 2


def test_the_first_night_after_a_closing_opens_the_next_season_unless_it_counts_in_none():
    old = open_season("Old")
    fridays(SHORT | {"season": old})
    friendly = make_night(0, season=None, **SHORT)
    close_season(old, by=None)
    assert (hold(friendly).season, Season.objects.count()) == (None, 1)
    assert hold(ahead()[0]).season.name == "Season 2027"


def test_a_season_that_is_reopened_or_opened_beside_takes_no_night_that_was_not_given_to_it(
    client, organiser, clock
):
    client.force_login(organiser)
    old = open_season("Old", starts_on=date(2026, 1, 1))
    series = fridays(SHORT | {"season": old}, weeks_ahead=1)
    main = open_season("Main", starts_on=date(2027, 1, 1))
    close_season(old, by=None)
    lifecycle.reopen_season(old, reason="A ruling", by=None)
    cup = open_season("Cup")
    clock.shift(timedelta(days=7))
    extend_all()
    desk = client.get("/admin/").text
    assert desk.count("Unless you choose, it counts in “Main”") == 1
    assert f"/admin/events/series/{series.pk}/settings/" in desk
    first, second = ahead()
    assert hold(reschedule(first, by=organiser, season=cup)).season == cup
    assert hold(second).season == main


def test_with_two_seasons_open_every_way_of_scheduling_asks(client, organiser):
    client.force_login(organiser)
    main, api = open_season("Main"), Caller(organiser)
    source = make_night(0)
    open_season("Cup")
    series = {"name": "Fridays", "first_day": str(JAN_22), "time": "19:00", "weeks_ahead": 1}
    copy = {"starts_at": NEXT_WEEK["starts_at"]}
    for path, body, answered in [
        ("tournaments/", NEXT_WEEK, NEXT_WEEK | {"season": main.pk}),
        (f"tournaments/{source.pk}/copies/", copy, copy | {"season": main.pk}),
        (
            "series/",
            series | {"settings": {"game": "bank"}},
            series | {"settings": {"game": "bank", "season": main.pk}},
        ),
    ]:
        assert "More than one season is open" in api.send("post", path, body).text
        api.post(path, answered)
    assert "Choose which season" in client.post(url("copy", source), {"starts_at": "2027-01-22T19:00"}).text
    assert [night.season for night in ahead()] == [main] * 4
    for page in ("night/add", "night/import", "openingpoints/add"):
        shown = client.get(f"/admin/seasons/{page}/").context
        season = (shown["adminform"].form if "adminform" in shown else shown["form"])["season"]
        assert (season.field.required, season.value() or None) == (True, None), page


def test_nothing_joins_a_closed_season(organiser):
    closed, api = open_season("Closed"), Caller(organiser)
    source = played(season=closed)
    close_season(closed, by=None)
    closed.refresh_from_db()
    current = open_season("Current")
    coming, done = make_night(0), played()
    finishes = [Finish(player.pk, place) for place, player in enumerate(make_players(2), 1)]
    for join in (
        lambda: make_night(0, season=closed),
        lambda: reschedule(coming, by=None, season=closed),
        lambda: fridays({"season": closed}),
        lambda: copy_tournament(source, source.starts_at, by=None, season=closed),
        lambda: move_to_season(done, closed, by=None),
        lambda: save_past_night(PastNight(date(2027, 1, 1), "bank", finishes, closed), by=None),
    ):
        with pytest.raises(Refused, match="is closed"):
            join()
    assert "is closed" in api.send("post", "tournaments/", NEXT_WEEK | {"season": closed.pk}).text
    assert copy_tournament(source, source.starts_at, by=organiser).season == current
    assert (closed.tournaments.get(), closed.nights.count()) == (source, 1)


def test_an_import_whose_season_closes_under_its_preview_is_refused(client, organiser):
    client.force_login(organiser)
    season, (first, second) = open_season("Old"), make_players(2)
    text = f"Date,Name,Place\n2027-01-01,{first.name},1\n2027-01-01,{second.name},2"
    preview = client.post(
        "/admin/seasons/night/import/", {"season": season.pk, "game": "bank", "text": text}
    ).url
    seen = re.search(r'name="previewed" value="(\w+)"', client.get(preview).text)[1]
    close_season(season, by=None)
    answer = client.post(preview, {"confirmed": "yes", "previewed": seen}, follow=True)
    assert ("This season is closed" in answer.text, Night.objects.exists()) == (True, False)


def test_a_season_is_not_closed_under_a_night_in_play(organiser):
    season = open_season("Old")
    night = start_night(pair(), PLAYER_LOSES, **SHORT)
    api, closing = Caller(organiser), f"seasons/{season.pk}/close/"
    assert api.refusal("post", closing)[1] == "night_in_play"
    finish(night)
    api.post(closing)
    assert points(season) == [2, 1]


@pytest.mark.django_db(transaction=True)
def test_a_start_and_a_closing_at_once_never_leave_a_night_in_a_closed_season():
    season = open_season("Old")
    night = make_night(2)
    race(lambda: start_now(night, by=None), lambda: close_season(season, by=None))
    night.refresh_from_db()
    assert night.is_running
    assert night.season is None or not night.season.is_closed


def test_a_finished_night_moves_to_another_season_as_its_preview_showed(client, organiser):
    client.force_login(organiser)
    main = open_season("Main")
    night = played()
    cup = open_season("Cup")
    assert url("season", night) in client.get(url("night", night)).text
    page = f"{url('season', night)}?season={cup.pk}"
    move = client.get(page).context["move"]
    assert [(one.season, one.pool_before, one.pool_after) for one in move.seasons] == [
        (main, 40, 0),
        (cup, 0, 40),
    ]
    assert [(line.before, line.after) for line in move.seasons[1].lines] == [
        ((None, None), (1, 2)),
        ((None, None), (2, 1)),
    ]
    client.post(page, {"confirmed": "yes", "previewed": "something else"})
    assert (points(main), points(cup)) == ([2, 1], [])
    client.post(page, {"confirmed": "yes", "previewed": move.fingerprint})
    settle(night.pk)
    assert (points(main), points(cup), season_prizes(cup).pool) == ([], [2, 1], 40)

    api, path = Caller(organiser), f"tournaments/{night.pk}/season/"
    preview = api.post(f"{path}preview/", {"season": None})
    assert points(cup) == [2, 1]
    assert api.ok("put", path, {"season": None, "previewed": preview["fingerprint"]}) == preview
    assert (points(cup), api.get(f"tournaments/{night.pk}/")["season"], verify().problems) == ([], None, [])


def test_a_night_leaves_a_closed_season_only_if_the_kept_table_does_not_hold_it():
    old = open_season("Old")
    counted = played()
    close_season(old, by=None)
    pay_season_prizes(old, by=None)
    new, stray = open_season("New"), played(season=None)
    # As the first release could leave one.
    Tournament.objects.filter(pk=stray.pk).update(season=old)
    Night.objects.filter(tournament=stray).update(season=old)
    assert season_prizes(old).is_due
    with pytest.raises(Refused, match="Reopen it"):
        move_to_season(counted, new, by=None)
    move_to_season(stray, new, by=None)
    assert (season_prizes(old).is_due, points(old), points(new)) == (False, [2, 1], [2, 1])


def test_a_night_set_for_the_30th_and_started_on_the_29th_says_the_29th_everywhere(client, organiser, clock):
    client.force_login(organiser)
    clock.move_to(datetime(2027, 4, 29, 17, tzinfo=UTC))
    night = played(name="Bank, 30 April", starts_at=datetime(2027, 4, 30, 17, tzinfo=UTC))
    assert (night.name, Night.objects.get().held_at.date()) == ("Bank, 29 April", date(2027, 4, 29))
    player = night.entries.first().player_id
    for page in (
        "/tournaments/",
        f"/tournaments/{night.pk}/",
        f"/players/{player}/",
        "/admin/events/tournament/",
    ):
        text = client.get(page).text.replace(night.name, "")
        assert any(day in text for day in ("29 April", "April 29", "2027-04-29", ">29<")), page
        assert not any(day in text for day in ("30 April", "April 30", "2027-04-30")), page
    days = client.get("/calendar/2027/4/").context["days"]
    assert [day for day, nights in days if nights] == [date(2027, 4, 29)]
    export = client.get(f"/season/{night.season_id}/results.csv").text
    assert ("2027-04-29" in export, "2027-04-30" in export) == (True, False)


@pytest.mark.parametrize(
    ("name", "then"),
    [
        ("Bank, 5 January", "Seka, 7 January"),
        ("Банк, 5 января", "Сека, 7 января"),
        ("Winter cup, 5 January", "Winter cup, 5 January"),
    ],
)
def test_an_automatic_name_follows_the_game_and_the_date(name, then):
    night = make_night(0, name=name, starts_at=datetime(2028, 1, 5, 18, tzinfo=UTC))
    with translation.override("en"):
        later = datetime(2028, 1, 7, 18, tzinfo=UTC)
        assert reschedule(night, by=None, name=name, game="seka", starts_at=later).name == then


def test_a_copy_is_named_for_its_own_day_and_can_take_another_preset():
    fridays(SHORT | {"preset": "bank_goes_round"})
    source = hold(ahead()[0])
    copy = copy_tournament(source, datetime(2027, 3, 1, 18, tzinfo=UTC), by=None)
    assert (source.name, copy.name) == ("Friday Bank, 15 January", "Friday Bank, 1 March")
    assert (copy.rules, reschedule(copy, by=None, preset="traditional").rules) == ({"max_bank_run": 1}, {})
