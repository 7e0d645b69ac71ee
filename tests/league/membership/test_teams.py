"""Teams from a roster and by hand, and a season's team table."""

from datetime import date
from fractions import Fraction

import pytest

from league.live import jobs
from league.membership import roster_import, teams
from league.membership.merging import merge
from league.membership.roster_import import import_roster
from league.players.import_plan import NO_DECISIONS
from league.players.models import Player, Team
from league.players.team_names import team_key
from league.seasons.lifecycle import close_season, save_season
from league.seasons.models import Result, Season
from league.seasons.past_nights import PastNight, save_past_night
from league.seasons.results import Finish
from league.seasons.team_table import rank_teams, season_team_standings
from league.sheets.reading import ReadOptions, read_roster
from tests.nights import make_players
from tests.tournaments.disputes.cases import refusal

ROSTER = """ФИО;Клуб
Анна Пикова;клуб «СЕВЕР»
Борис Бубнов;Север
Вера Червонная;Север
Глеб Трефилов;Sever
Дина Тузова;Cевер
Егор Валетов;Юг-2
Женя Козырева;без клуба
"""


def teams_of_players():
    return list(Player.objects.order_by("name_key").values_list("team__name", flat=True))


@pytest.mark.parametrize(
    "heading", ["Team", "HOME CLUB", "Club name", "Команда", "Клуб / команда", "Клуб игрока"]
)
def test_a_team_column_is_found_under_its_usual_headings(heading):
    roster = read_roster(f"{heading},Name\nOwls,Ada Spade\n-,Ben Diamond\n".encode())
    assert [(row.person.name, row.team) for row in roster.records] == [
        ("Ada Spade", "Owls"),
        ("Ben Diamond", ""),
    ]


@pytest.mark.parametrize(
    "text", ["Name,Club no.\nAda Spade,17\nBen Hart,18", "Name,Club\nAda Spade,yes\nBen Hart,no"]
)
def test_a_membership_number_or_a_tick_is_no_team(text):
    assert [row.team for row in read_roster(text.encode()).records] == ["", ""]


def test_names_that_differ_in_more_than_spelling_are_different_teams():
    names = ["Team I", "Team J", "Team", "Club", "Юг", "Юг-2", "A", "A+", "🦉", "🦊"]
    assert len(set(map(team_key, names))) == len(names)


@pytest.mark.parametrize("by_jobs", [False, True])
def test_every_spelling_in_a_roster_is_one_team_and_a_second_import_changes_nothing(
    club, monkeypatch, by_jobs
):
    monkeypatch.setattr(roster_import, "MAX_MEMBERS_AT_ONCE", 0 if by_jobs else 300)
    roster = roster_import.read_members(ROSTER.encode(), ReadOptions())
    plan = roster_import.save_roster(roster, NO_DECISIONS, by=None)
    for job in jobs.Job.objects.all():
        list(roster_import.run_import_job(job))
    assert "New teams: Север (5), Юг-2 (1)." in roster_import.summary_text(plan)
    assert teams_of_players() == [*["Север"] * 5, "Юг-2", None]

    teams.rename_team(Team.objects.get(name="Север"), "North", by=None)
    assert roster_import.plan_roster(roster, {}).counts["unchanged"] == 7
    import_roster("Name,Team\nАнна Пикова,юг 2\nБорис Бубнов,\n".encode(), by=None)
    assert teams_of_players()[:2] == ["Юг-2", "North"]


def test_ties_and_short_teams():
    owls, foxes, bees = (Team(pk=pk) for pk in (1, 2, 3))

    def table(points):
        scores = [(team, Player(), Fraction(one)) for team, own in points.items() for one in own]
        return [(row.team, row.place, row.total, len(row.counted)) for row in rank_teams(scores, best=2)]

    assert table({owls: [5, 2, 2, 1], foxes: [7], bees: [3, 3]}) == [
        (owls, 1, 7, 3),
        (foxes, 1, 7, 1),
        (bees, 3, 6, 2),
    ]
    # A missing player counts as the worst, so that one loser is no better than two.
    assert table({owls: [-10, -30], foxes: [-20]}) == [(owls, 1, -40, 2), (foxes, 2, -50, 1)]


def test_a_season_keeps_each_result_for_the_team_of_its_day(club):
    a, b, c, d = players = make_players(4)
    teams.set_teams_by_name({a.pk: "Owls", b.pk: "Owls", c.pk: "Foxes", d.pk: "Foxs"}, by=None)
    owls, foxes, typo = (Team.objects.get(name=name) for name in ("Owls", "Foxes", "Foxs"))
    season = save_season(Season(name="Sample season", team_best=2), by=None)

    def night(day, order, replaces=None):
        finishes = [Finish(player.pk, place) for place, player in enumerate(order, 1)]
        return save_past_night(
            PastNight(date(2020, 1, day), "bank", finishes, season, replaces=replaces), by=None
        )

    def totals():
        return [(row.team.name, row.total) for row in season_team_standings(season)]

    first = night(1, players)
    teams.set_team(a, foxes, by=None)
    night(8, players)
    night(1, [b, a, c, d], replaces=first)
    # Owls: b 4 + 3, a 3. Foxes: a 4, c 2 + 2.
    assert totals() == [("Owls", 10), ("Foxes", 8), ("Foxs", 2)]
    teams.correct_past_teams(first, {a.pk: foxes}, by=None)
    assert totals() == [("Foxes", 11), ("Owls", 7), ("Foxs", 2)]

    assert refusal(teams.rename_team, typo, "FOXES", by=None) == "name_taken"
    teams.merge_teams(owls, typo, by=None)
    assert totals() == [("Foxes", 11), ("Owls", 9)]
    assert refusal(teams.set_team, d, typo, by=None) == "not_found"

    close_season(season, by=None)
    assert refusal(teams.merge_teams, owls, foxes, by=None) == "cannot_merge"
    assert refusal(teams.delete_team, owls, by=None) == "cannot_delete"
    assert refusal(teams.correct_past_teams, first, {a.pk: owls}, by=None) == "season_closed"
    [twin] = make_players(1)
    merge(twin, b, by=None)
    assert (totals(), Player.objects.get(pk=twin.pk).team) == ([("Foxes", 11), ("Owls", 9)], owls)


def test_a_deleted_team_leaves_its_players_and_their_results(club):
    players = make_players(2)
    teams.set_teams_by_name({players[0].pk: "Owls"}, by=None)
    season = save_season(Season(name="Sample season", team_best=2), by=None)
    finishes = [Finish(player.pk, place) for place, player in enumerate(players, 1)]
    save_past_night(PastNight(date(2020, 1, 1), "bank", finishes, season), by=None)
    teams.delete_team(Team.objects.get(), by=None)
    assert teams_of_players() == list(Result.objects.values_list("team", flat=True)) == [None, None]
    assert season_team_standings(season) == []
