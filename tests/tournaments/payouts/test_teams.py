"""A night with teams: its seating, its team table and prizes, and where they are shown."""

from collections import Counter

import pytest
from django.core.management import call_command

from league.ledger.verify import verify
from league.membership.teams import delete_team, merge_teams, rename_team, set_team, set_teams_by_name
from league.players.club import change_club
from league.players.models import Team
from league.seasons.lifecycle import close_season, save_season
from league.seasons.models import Season
from tests.nights import make_night, make_players, play_until, start_night, unclosed_tables
from tests.tournaments.api.callers import Caller
from tests.tournaments.disputes.cases import refusal, ruled
from tests.tournaments.payouts.books import (
    balances,
    disqualify,
    entries,
    finished_night,
    in_pool,
    rescore,
)
from tournaments.events.eliminations import eliminate
from tournaments.events.entries import enter
from tournaments.events.latecomers import preview_late_seating
from tournaments.events.organiser_actions import start_now
from tournaments.events.teams import team_standings
from tournaments.payouts.season_prizes import pay_season_prizes, set_season_pool
from tournaments.payouts.settlement import pay
from tournaments.payouts.team_corrections import set_entry_teams
from tournaments.posts.rankings import best_teams
from tournaments.posts.texts import results_text, season_text
from tournaments.undo.start.taking_back import take_back_start


def in_teams(letters):
    players = make_players(len(letters))
    set_teams_by_name({player.pk: letter for player, letter in zip(players, letters, strict=True)}, by=None)
    return players


def teams_by_table(night):
    seated = night.entries.filter(participant__seat__table__closed=False)
    return Counter(seated.values_list("participant__seat__table", "team__name"))


@pytest.fixture
def cup(club):
    """A pool of 1,000, of which 300 goes to the best team. In order of place they play for A, B, B, A, C."""
    season = save_season(Season(name="Sample season", team_best=2), by=None)
    settings = {"buy_in": 200, "shares": "100", "team_best": 2, "team_share": 30, "table_size": 5}
    night = finished_night((50, 40, 30, 20, 10), season=season, **settings)
    named = {name: Team.objects.create(name=name, key=name.lower()) for name in "ABC"}
    teams = {entry.player_id: named[name] for entry, name in zip(entries(night), "ABBAC", strict=True)}
    set_entry_teams(night, teams, by=None)
    return night


def test_team_prizes_follow_rulings_corrections_and_merges(cup):
    first, _second, third, _fourth, fifth = entries(cup)
    a, b, c = Team.objects.all()
    assert [(row.team, row.place, row.total) for row in team_standings(cup)] == [
        (a, 1, 7),
        (b, 1, 7),
        (c, 3, 1),
    ]
    pay(cup, by=None)
    assert balances(cup) == [775, 75, 75, 75, 0]

    ruled(cup, "penalty", entry=third, amount=15)
    assert balances(cup) == [850, 0, 0, 150, 0]
    set_entry_teams(cup, {first.player_id: b}, by=None)
    assert balances(cup) == [850, 150, 0, 0, 0]
    rescore(cup, (50, 10, 10, 40, 30))
    # B has 5 + 1½ and shares its second place. Together, A and C have 4 + 3.
    assert balances(cup) == [850, 75, 75, 0, 0]
    assert refusal(delete_team, c, by=None) == "cannot_delete"
    merge_teams(a, c, by=None)
    assert balances(cup) == [700, 0, 0, 150, 150]
    disqualify(cup, [fifth])
    assert balances(cup) == [850, 75, 75, 0, 0]

    set_entry_teams(cup, {entry.player_id: None for entry in entries(cup)}, by=None)
    assert (balances(cup), in_pool(cup), verify().problems) == ([1000, 0, 0, 0, 0], 0, [])


def test_a_seasons_team_prizes_are_paid_with_its_others(cup):
    set_season_pool(
        cup.season, added_chips=1000, shares="100", team_share=50, team_shares="50/30/20", by=None
    )
    close_season(cup.season, by=None)
    assert refusal(set_entry_teams, cup, {entries(cup)[0].player_id: None}, by=None) == "season_closed"
    pay_season_prizes(cup.season, by=None)
    assert (balances(cup), verify().problems) == ([600, 100, 100, 100, 100], [])


def test_the_team_tables_are_on_pages_and_in_files_messages_and_the_api(cup, client):
    change_club(nicknames_only=True, by=None)
    first = entries(cup)[0].player
    for page, api, prize in [
        (f"/tournaments/{cup.pk}/", f"tournaments/{cup.pk}/", 150),
        (f"/season/{cup.season_id}/", f"seasons/{cup.season_id}/", 0),
    ]:
        shown = client.get(page).text.partition('id="teams"')[2]
        assert first.label in shown and first.name not in shown
        lines = client.get(page + "teams.csv").getvalue().decode().splitlines()
        assert (len(lines), lines[1]) == (6, f"1;A;7;{prize};{first.label};5;Yes")
        rows = Caller().rows(api + "team-standings/")
        assert [(row["place"], row["points"], row["prize"], row["missing"]) for row in rows] == [
            *[(1, 7, prize, 0)] * 2,
            (3, 1, 0, 1),
        ]
    for text in (results_text(cup), season_text(cup.season)):
        assert "Team table\n🥇 A: 7" in text
    slide = client.get(f"/tournaments/{cup.pk}/projector/").text.partition("Team table")[2]
    assert '<span class="name">B</span> <b>7' in slide
    assert best_teams(team_standings(cup)) == "First among teams: A, B"


@pytest.mark.slow
def test_the_published_copy_has_the_team_tables_and_follows_a_new_name(cup, settings, tmp_path):
    settings.TRIKON_HOME, copy = tmp_path, tmp_path / "copy"
    set_team(entries(cup)[0].player, Team.objects.get(name="A"), by=None)
    call_command("publish", copy)
    rename_team(Team.objects.get(name="A"), "Night Owls", by=None)
    call_command("publish", copy)
    for folder in (f"tournaments/{cup.pk}", f"season/{cup.season_id}"):
        for name in ("index.html", "teams.csv"):
            assert "Night Owls" in (copy / folder / name).read_text(encoding="utf-8")
    assert "Night Owls" in (copy / f"players/{entries(cup)[0].player_id}/index.html").read_text(
        encoding="utf-8"
    )


def test_a_club_without_teams_is_shown_none(organiser, client):
    night = finished_night()
    client.force_login(organiser)
    for path in (
        *(
            "/admin/events/tournament/add/",
            f"/admin/events/tournament/{night.pk}/",
            "/admin/seasons/season/add/",
        ),
        *(f"/tournaments/{night.pk}/{page}" for page in ("", "rules/", "standings.csv")),
        *("/season/", "/admin/roster/players.csv"),
    ):
        response = client.get(path)
        assert response.status_code == 200 and b"team" not in response.getvalue().lower(), path
    assert "column-team" not in client.get("/admin/players/player/").text


def test_an_entry_follows_its_player_until_the_start_and_again_once_that_is_taken_back(club):
    players = in_teams("AABB")
    a, b = Team.objects.all()
    night = make_night(players, table_size=2)

    def teams():
        return "".join(entry.team.name for entry in entries(night))

    set_team(players[0], b, by=None)
    set_entry_teams(night, {players[3].pk: a}, by=None)
    start_now(night, by=None)
    set_team(players[2], a, by=None)
    assert (teams(), max(teams_by_table(night).values())) == ("BABA", 1)
    take_back_start(night, by=None, reason="A slip")
    assert teams() == "BAAA"


@pytest.mark.parametrize("format", ["rounds", "swiss", "knockout"])
def test_every_format_seats_teammates_apart(club, format):
    hands = {} if format == "knockout" else {"round_count": 2, "hands_per_round": 1}
    night = start_night(in_teams("AAABBBCCC"), format=format, table_size=3, game="seka", **hands)
    assert list(teams_by_table(night).values()) == [1] * 9
    if hands:
        play_until(night, lambda night: night.round_number == 2)
        assert list(teams_by_table(night).values()) == [1] * 9


@pytest.mark.parametrize("seed", range(3))
def test_a_knockout_evens_its_tables_with_a_player_who_has_no_teammate_there(club, seed):
    settings = {"format": "knockout", "game": "seka", "real_cards": True, "level_minutes": 60, "seed": seed}
    night = start_night(in_teams("AABBCCDDEE"), table_size=5, **settings)
    for entry in night.entries.filter(
        participant__seat__table=unclosed_tables(night)[0], team__name__in="AB"
    ):
        eliminate(entry, by=None)
    assert list(teams_by_table(night).values()) == [1] * 8


def test_a_latecomer_gets_a_chair_away_from_a_teammate(club):
    *early, late = in_teams("ABCDEF")
    night = start_night(early, game="seka", table_size=4, round_count=2, real_cards=True)
    entry, (small, large) = (
        enter(night, late, by=None),
        sorted(unclosed_tables(night), key=lambda t: t.seats.count()),
    )
    for teammates_table, other in ((small, large), (large, small)):
        mate = night.entries.filter(participant__seat__table=teammates_table).first()
        set_entry_teams(night, {late.pk: mate.team}, by=None)
        entry.refresh_from_db()
        [arrival] = preview_late_seating(entry, by=None).relocations
        assert arrival[2] == other.number
