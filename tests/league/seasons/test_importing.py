import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

import pytest
from django.urls import reverse
from django.utils import timezone

from league.audit.models import AuditEntry
from league.live.models import Job
from league.players.import_plan import NEW, SKIP, Decisions
from league.players.members import add_player
from league.players.models import Player, Team
from league.refusals import Forbidden, Refused
from league.seasons import importing
from league.seasons.importing import import_nights, import_points, plan_nights, plan_points
from league.seasons.lifecycle import close_season
from league.seasons.models import Night, Rating, Result
from league.seasons.past_nights import run_import_job
from league.sheets.nights import read_nights
from league.sheets.reading import read_points
from tests.league.seasons.divided import divide
from tests.league.seasons.past import member, night, table

LIST = "Date,Name,Place\n2025-03-14,Анна Пикова,1\n2025-03-14,Ben,2\n"
LIST += "2025-03-21,Ben,1\n2025-03-21,Анна Пикова,2\n"
READ = [(14, [("Анна Пикова", 1), ("Ben", 2)]), (21, [("Ben", 1), ("Анна Пикова", 2)])]


@pytest.fixture
def members(season):
    return add_player("Анна Пикова", nickname="Сова", by=None), member("Ben")


def sheet(text):
    return read_nights(text.encode(), "bank")


def read(text):
    plan = plan_nights(sheet(text), {}, None)
    nights = [(s.night.day.day, [(one.player.name, one.place) for one in s.placed]) for s in plan.steps]
    return nights, [f"{row}: {message}" for row, message in plan.unsettled]


def answered(text, season, answer):
    """Import it, giving this answer to its one question."""
    [key] = plan_nights(sheet(text), {}, season).questions
    return import_nights(sheet(text), season, Decisions({key: str(answer)}, add_new=True), by=None)


def days():
    return [
        timezone.localdate(held).day
        for held in Night.objects.order_by("held_at").values_list("held_at", flat=True)
    ]


def test_a_player_may_be_named_by_nickname_or_surname_first(members):
    assert read(LIST.replace("14,Анна Пикова", "14,Сова").replace("21,Анна Пикова", "21,ПИКОВА анна")) == (
        READ,
        [],
    )


def test_a_typo_is_asked_about_once_for_all_its_nights(season, members):
    answered(LIST.replace("Анна", "Ана"), season, members[0].pk)
    assert table(season) == [(1, "Анна Пикова", 3), (1, "Ben", 3)]


@pytest.mark.parametrize(("answer", "expected"), [("same", [15, 21]), (NEW, [14, 15, 21]), (SKIP, [14, 21])])
def test_a_night_with_a_mended_date_is_recognised_and_asked_about(season, members, answer, expected):
    import_nights(sheet(LIST), season, by=None)
    mended, first = LIST.replace("03-14", "03-15"), Night.objects.earliest("held_at")
    with pytest.raises(Refused, match=r"Row 2: This may be the night of .*14"):
        import_nights(sheet(mended), season, by=None)
    answered(mended, season, first.pk if answer == "same" else answer)
    assert days() == expected
    assert bool(plan_nights(sheet(mended), {}, season).questions) == (answer == SKIP)


def test_the_same_places_on_a_new_date_beside_the_old_one_are_a_new_night(season, members):
    import_nights(sheet(LIST), season, by=None)
    import_nights(sheet(LIST + "2025-03-28,Ben,1\n2025-03-28,Сова,2"), season, by=None)
    assert days() == [14, 21, 28]


@pytest.mark.parametrize("rows", ["1. Ben\n2. Сова", "1. Cora\n2. Dmitri"])
def test_a_sheet_takes_no_place_away_without_asking(season, members, rows):
    import_nights(sheet("14.3.2025\n1. Сова\n2. Ben"), season, by=None)
    answered(f"14.3.2025\n{rows}", season, Night.objects.get().pk)
    assert [f"{place}. {name}" for place, name, _points in table(season)] == rows.replace(
        "Сова", "Анна Пикова"
    ).split("\n")


def test_a_night_that_was_played_on_the_site_is_not_counted_again(season, members):
    import_nights(sheet("14.3.2025\n1. Сова\n2. Ben"), season, by=None)
    Night.objects.update(played_on_site=True)
    assert import_nights(sheet("14.3.2025\n1. Сова\n2. Ben"), season, by=None).counts["unchanged"] == 1
    answered("15.3.2025\n1. Сова\n2. Ben", season, Night.objects.get().pk)
    assert days() == [14]


def test_namesakes_are_named_and_their_whole_night_waits(members):
    add_player("Ben", by=None)
    nights, problems = read(LIST.replace("21,Ben", "21,Ben #2"))
    assert nights == READ[1:]
    assert problems == ["3: “Ben” may be Ben #1, Ben #2, or someone new. Say which in the import's preview."]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("1.3.2025,A,1\n1.3.2025,B,3", "Place 3 comes where 2 is due"),
        ("1.3.2025,A,1\n1.3.2025,B,2\n1.3.2025,C,1\n1.3.2025,D,2", "Place 2 comes where 3 is due"),
        ("1.3.2025,A,1\n1.3.2025,a,2", "looks like the same person"),
        ("1.3.2025,A,1\n1.3.2025,B,2\n1.3.2025,C,last", "is not a place"),
        ("1.3.2025,A,1\n1.3.2025,B,2\n31.2.2025,C,3", "is not a whole date"),
        ("1.3.2999,A,1\n1.3.2999,B,2", "Check the year"),
        ("1.3.2025,A,1", "from 2 to 2,000"),
    ],
)
def test_no_part_of_a_doubtful_night_is_taken(club, rows, problem):
    nights, problems = read(f"Date,Name,Place\n{rows}")
    assert nights == []
    assert problem in problems[0]


def test_ties_may_be_written_without_a_gap_or_as_a_range(club):
    for places in ("1 2 2 3", "1 2-3 2-3 4"):
        text = "1.3.2025\n" + "\n".join(
            f"{p}. {name}" for p, name in zip(places.split(), "ABCD", strict=True)
        )
        assert read(text)[0] == [(1, [("A", 1), ("B", 2), ("C", 2), ("D", 4)])]


def test_importing_again_changes_nothing_and_a_mended_sheet_corrects(season, members, organiser):
    import_nights(sheet(LIST), season, by=organiser)
    acts = AuditEntry.objects.count()
    again = import_nights(sheet(LIST), season, by=organiser)
    assert ([step.outcome for step in again.steps], AuditEntry.objects.count()) == (["unchanged"] * 2, acts)

    longer = sheet(LIST + "2025-03-21,Cora,3")
    with pytest.raises(Refused, match="Not in the club: Cora"):
        import_nights(longer, season, by=organiser)
    import_nights(longer, season, Decisions(add_new=True), by=organiser)
    assert table(season) == [(1, "Анна Пикова", 4), (1, "Ben", 4), (3, "Cora", 1)]
    assert (Night.objects.count(), Rating.objects.count()) == (2, 3)


def test_only_the_organiser_imports_and_only_into_an_open_season(season, members, referee):
    with pytest.raises(Forbidden):
        import_nights(sheet(LIST), season, by=referee)
    close_season(season, by=None)
    with pytest.raises(Refused, match="Reopen"):
        import_nights(sheet(LIST + "2025-03-21,Cora,3"), season, Decisions(add_new=True), by=None)
    assert (Night.objects.count(), Player.objects.count()) == (0, 2)


def test_opening_points_are_set_once(season, members):
    points = read_points("Name,Points\nСова,1200.5\nBen,-7".encode())
    import_points(points, season, by=None)
    assert table(season) == [(1, "Анна Пикова", Decimal("1200.5")), (2, "Ben", -7)]
    assert {step.outcome for step in plan_points(points, {}, season).steps} == {"unchanged"}


@pytest.mark.parametrize("name", ["grid-count-row.csv", "grid-two-heading-rows.xlsx"])
def test_a_clubs_grid_gives_its_players_and_their_totals(season, name):
    data = (Path(__file__).parents[1] / "sheets" / "files" / name).read_bytes()
    import_nights(read_nights(data, "bank"), season, Decisions({}, add_new=True), by=None)
    assert [points for _place, _name, points in table(season)] == [7, 6, 4, 2, 1]
    assert Player.objects.count() == 5


def test_the_preview_saves_nothing_until_it_is_confirmed_as_seen(client, season, members, organiser):
    client.force_login(organiser)
    url = client.post(
        reverse("results:import_nights"), {"text": LIST, "season": season.pk, "game": "seka"}
    ).url
    seen = client.get(url)
    assert "14 March 2025 · Seka" in seen.text
    assert "preview has changed" in client.post(url, {"confirmed": "yes", "previewed": "other"}).text
    assert not Night.objects.exists()
    done = client.post(url, {"confirmed": "yes", "previewed": seen.context["plan"].fingerprint}, follow=True)
    assert "New: 2, corrected: 0" in done.text


def test_the_preview_says_how_it_read_a_grid_and_lets_the_organiser_switch(
    client, season, members, organiser
):
    client.force_login(organiser)
    grid = "Player,14.03.2025,21.03.2025\nАнна Пикова,2,1\nBen,1,2"
    url = client.post(
        reverse("results:import_nights"), {"text": grid, "season": season.pk, "game": "seka"}
    ).url
    assert "The numbers are read as places" in client.get(url).text
    seen = client.post(url, {"grid": "points", "again": "yes"})
    assert "The numbers are read as points" in seen.text
    assert re.findall(r'<option value="place" selected>(\w+)', seen.text) == ["Points", "Points"]
    client.post(url, {"grid": "points", "confirmed": "yes", "previewed": seen.context["plan"].fingerprint})
    winners = Night.objects.filter(results__place=1).values_list("results__player__name", flat=True)
    assert list(winners) == ["Анна Пикова", "Ben"]


def test_a_night_is_typed_in_corrected_and_deleted(client, season, members, organiser):
    client.force_login(organiser)
    form = {"day": "2025-03-14", "game": "bank", "season": season.pk, "weight": 1, "buy_in": 0}
    add = reverse("admin:seasons_night_add")
    assert "Not in the club: Cora" in client.post(add, form | {"results": "Сова\nCora"}).text
    typo = form | {"results": "Сова\nBem", "add_new": "on"}
    [asked] = client.post(add, typo).context["questions"]
    assert "Results only" in client.post(add, typo | {f"answer-{asked.key}": members[1].pk}, follow=True).text
    saved = Night.objects.get()
    assert timezone.localdate(saved.held_at) == date(2025, 3, 14)

    change = reverse("admin:seasons_night_change", args=[saved.pk])
    assert "1. Анна Пикова\n2. Ben" in client.get(change).text
    client.post(change, form | {"results": "2. Анна Пикова -50\n1. Ben +50", "weight": 2})
    assert table(season) == [(1, "Ben", 4), (2, "Анна Пикова", 2)]
    assert sorted(saved.results.values_list("chips_won", flat=True)) == [-50, 50]
    client.post(reverse("admin:seasons_night_delete", args=[saved.pk]), {"confirmed": "yes"})
    assert (table(season), Rating.objects.count()) == ([], 0)


def test_opening_points_are_typed_in_and_deleted(client, season, organiser):
    night(season, 1, A=1, B=2)
    client.force_login(organiser)
    form = {"season": season.pk, "player": member("B").pk, "points": "2.5", "played": 0}
    add = reverse("admin:seasons_openingpoints_add")
    asked = client.post(add, form).text
    assert "would count for: B." in asked
    assert 'type="checkbox" name="count_both"' in asked
    assert not season.opening_points.exists()
    assert "2.5" in client.post(add, form | {"count_both": "on"}, follow=True).text
    assert table(season)[0] == (1, "B", 3.5)
    delete = reverse("admin:seasons_openingpoints_delete", args=[season.opening_points.get().pk])
    client.cookies["django_language"] = "ru"
    deleted = client.post(delete, {"post": "yes"}, follow=True).text
    assert "Удалено: перенесённые очки" in deleted
    assert table(season)[0] == (1, "A", 2)


@pytest.mark.parametrize(("answer", "total"), [(SKIP, 3), ("both", 6)])
@pytest.mark.parametrize("points_first", [True, False])
def test_points_and_nights_of_one_player_count_together_only_if_agreed(
    season, members, points_first, answer, total
):
    points = read_points("Name,Points\nСова,3\nBen,3".encode())
    imports = [(import_nights, sheet(LIST)), (import_points, points)]
    (first, earlier), (second, later) = imports[::-1] if points_first else imports
    first(earlier, season, by=None)
    with pytest.raises(Refused, match="would count for: Ben, Анна Пикова"):
        second(later, season, by=None)
    second(later, season, Decisions({"counted-twice": answer}), by=None)
    assert [line[2] for line in table(season)] == [total, total]
    assert not first(earlier, season, by=None).questions


def test_a_typed_night_asks_once_about_each_player_who_has_opening_points(client, season, members, organiser):
    member("Cora")
    import_points(read_points(b"Name,Points\nBen,3\nCora,3"), season, by=None)
    client.force_login(organiser)
    form = {"day": "2025-03-14", "game": "bank", "season": season.pk, "weight": 1, "buy_in": 0}
    add, typed = reverse("admin:seasons_night_add"), form | {"results": "2. Ben\n1. Сова"}
    [asked] = client.post(add, typed).context["questions"]
    assert (asked.row, asked.subject.endswith(": Ben."), Night.objects.count()) == (1, True, 0)
    client.post(add, typed | {"answer-counted-twice": "both"})

    change = reverse("admin:seasons_night_change", args=[Night.objects.get().pk])
    client.post(change, form | {"results": "Ben\nСова"})
    assert table(season)[0] == (1, "Ben", 5)
    assert "would count for: Cora." in client.post(change, form | {"results": "Ben\nСова\nCora"}).text


def test_the_question_about_counting_twice_names_the_players_row(season, members):
    import_nights(sheet(LIST), season, by=None)
    plan = plan_points(read_points(b"Name,Points\nZoya,3\nBen,3"), {}, season)
    assert [question.row for question in plan.unanswered] == [3]


@pytest.mark.parametrize("in_jobs", [False, True])
def test_a_sheet_gives_each_result_the_team_of_its_day(season, in_jobs):
    text = "Дата;Игрок;Клуб;Место\n14.03.2025;Ann;Север;1\n;Ben;Юг;2\n21.03.2025;Ann;юг;1\n;Ben;нет;2\n"
    text += "28.03.2025;Ben;Кафе;1\n;Ann;Кафе;2\n"

    def teams():
        results = Result.objects.order_by("night__held_at", "place")
        return list(results.values_list("team__name", flat=True))

    with patch.object(importing, "BATCH_SIZE", 1 if in_jobs else 600):
        import_nights(sheet(text), season, Decisions({}, add_new=True), by=None)
    for job in Job.objects.filter(kind=Job.Kind.PAST_NIGHTS).order_by("pk"):
        job.refresh_from_db()
        list(run_import_job(job))
    assert (teams(), member("Ann").team) == (["Север", "Юг", "Юг", None, None, None], None)
    assert {step.outcome for step in plan_nights(sheet(text), {}, season).steps} == {"unchanged"}
    import_nights(sheet(text.replace("нет", "Клуб «Север»")), season, by=None)
    assert (teams()[3], Team.objects.count()) == ("Север", 2)


def test_a_sheets_divisions_have_nights_of_their_own_unless_they_share_one_ranking(season):
    divide(season, "A B")
    text = "Date,Division,Name,Place\n2025-03-14,gold,A,1\n,,B,2\n,2,C,1\n,,D,2\n"
    text += "2025-03-21,Gold,A,1\n,Silver,C,1\n,Gold,B,3\n2025-03-28,Gold,B,1\n,Gold,D,2\n"
    plan = import_nights(sheet(text), season, Decisions({}, add_new=True), by=None)
    assert [[player.name for player in step.outsiders] for step in plan.steps] == [[], [], [], ["D"]]
    assert list(season.nights.values_list("division", "field_size")) == [(1, 2), (2, 2), (None, 3), (1, 2)]
    assert table(season) == [(1, "A", 4.5), (2, "B", 4), (1, "C", 4.5), (2, "D", 1)]
    assert [step.outcome for step in plan_nights(sheet(text), {}, season).steps] == ["unchanged"] * 4
    [problem] = plan_nights(sheet(text.replace("gold", "Tin")), {}, season).problems
    assert "no division “Tin”" in problem.message
