import re
from fractions import Fraction

import pytest
from django.db import connection
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone, translation

from league.ledger.models import Reason
from league.ledger.posting import Leg, post
from league.players.club import change_club
from league.players.members import add_player
from league.seasons.models import Night
from league.seasons.results import Finish, record_night
from tests.tournaments.lobby.evening import schedule_for
from tournaments.events.entries import withdraw
from tournaments.events.models import RoundEntry
from tournaments.events.organiser_actions import start_now
from tournaments.events.pausing import pause

TABS = ["lobby:tournament", "lobby:seating", "lobby:tournament_rules"]


def addresses(tournament):
    return ["/", "/tournaments/", "/season/", *(reverse(name, args=[tournament.pk]) for name in TABS)]


def rows(page):
    """The words of each row of a page's tables."""
    found = re.findall(r"<tr data-player.*?</tr>", page.text, re.S)
    return [" ".join(re.sub(r"<[^>]+>", " ", row).split()) for row in found]


def report(tournament, players):
    night = Night(season=tournament.season, name=tournament.name, game="bank", held_at=timezone.now())
    finishes = [Finish(player.pk, place) for place, player in enumerate(players, 1)]
    tournament.night = record_night(night, finishes, [])
    tournament.save(update_fields=["night"])


def test_an_empty_club_says_how_each_page_will_fill(client, club):
    assert "No tournament is scheduled" in client.get("/").text
    assert "No tournament is scheduled" in client.get("/tournaments/").text
    assert "The first season opens" in client.get("/season/").text


def test_a_visitor_sees_who_has_entered_with_names_as_text(client, scheduled):
    page = client.get(reverse("lobby:tournament", args=[scheduled.pk])).text
    assert "Boris &lt;b&gt;Bold&lt;/b&gt;" in page
    assert "5 players" in page


def test_standings_follow_the_stacks(client, scheduled, members):
    start_now(scheduled, by=None)
    accounts = dict(RoundEntry.objects.values_list("entry__player__name", "account_id"))
    post("a hand", "a hand", [Leg(accounts["Vera"], accounts["Gleb"], 40, Reason.STACK)])
    withdraw(scheduled.entries.get(player__name="Daria"), by=None)

    shown = rows(client.get(reverse("lobby:tournament", args=[scheduled.pk])))
    assert (shown[0], shown[-1]) == ("1 Gleb +40 +40", "5 Vera −40 −40")
    assert any("Daria Withdrew" in row for row in shown)
    assert "Round 1 of 3" in client.get("/").text


def test_seating_shows_the_round_in_play_and_the_plan_for_the_rest(client, scheduled):
    start_now(scheduled, by=None)
    page = client.get(reverse("lobby:seating", args=[scheduled.pk])).text
    assert (page.count("Vera"), page.count("Table 2"), page.count("A plan, which may change")) == (3, 3, 2)


def test_a_plan_that_no_longer_fits_the_field_is_not_shown(client, scheduled):
    start_now(scheduled, by=None)
    withdraw(scheduled.entries.first(), by=None)
    assert "A plan" not in client.get(reverse("lobby:seating", args=[scheduled.pk])).text


def test_a_paused_round_shows_no_running_clock(client, members):
    tournament = schedule_for(members, round_minutes=20)
    start_now(tournament, by=None)
    assert "data-countdown" in client.get("/").text
    pause(tournament, by=None)
    page = client.get("/").text
    assert "Paused" in page
    assert "data-countdown" not in page


def test_the_rules_page_marks_what_differs_from_the_usual(client, members):
    tournament = schedule_for(members, preset="stake_first", tie_breaks=["best_round"])
    page = client.get(reverse("lobby:tournament_rules", args=[tournament.pk])).text
    assert re.findall(r"<p>([^<]*) <span[^>]*>Not the usual", page) == ["Stakes before the deal"]
    assert "Best round" in page


def test_results_reach_the_home_page_and_the_season(client, scheduled, members):
    report(scheduled, members[2:])
    assert rows(client.get("/")) == ["1 Vera 1 3.00", "2 Gleb 1 2.00", "3 Daria 1 1.00"]
    assert "First place: Vera" in client.get("/season/").text


def test_a_practice_table_is_in_no_list(client, members):
    practice = schedule_for(members, name="Practice", kind="practice", season=None)
    assert [client.get(address).status_code for address in addresses(practice)[3:]] == [404] * 3
    assert "Practice" not in client.get("/").text + client.get("/tournaments/").text


def test_a_club_that_shows_nicknames_only_shows_no_name(client, scheduled, members):
    start_now(scheduled, by=None)
    report(scheduled, members[2:])
    change_club(nicknames_only=True, by=None)
    assert [address for address in addresses(scheduled) if "Vera" in client.get(address).text] == []


def test_queries_do_not_grow_with_the_field(client, members, monkeypatch):
    monkeypatch.setattr("tournaments.lobby.caching.cached", lambda name, make, keep: make())

    def queries(players):
        tournament = schedule_for(players)
        start_now(tournament, by=None)
        report(tournament, players)
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(address).status_code for address in addresses(tournament)[1:]} == {200}
        return len(captured)

    assert queries(members) == queries([add_player(f"Player {n}", by=None) for n in range(30)])


@pytest.mark.parametrize(
    ("language", "value", "written"),
    [
        ("en", -12500, "−12,500"),
        ("ru", 12500, "12\N{NO-BREAK SPACE}500"),
        ("ru", Fraction(5, 2), "2,50"),
        ("en", Fraction(2000, 3), "666.67"),
        ("en", Fraction(4), "4"),
        ("en", None, "—"),
    ],
)
def test_figures_are_written_in_the_readers_language(language, value, written):
    with translation.override(language):
        assert Template("{% load figures %}{{ n|chips }}").render(Context({"n": value})) == written
