import io
from datetime import date, datetime
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone
from openpyxl import Workbook

from league.audit.models import AuditEntry
from league.players.members import add_player
from league.players.models import Player
from league.refusals import Forbidden, Refused
from league.seasons.calendar import close_season
from league.seasons.importing.dates import find_order, read_date
from league.seasons.importing.headings import OF_NIGHTS, OF_POINTS
from league.seasons.importing.layout import Choices, read_table
from league.seasons.importing.nights import import_nights, plan_nights
from league.seasons.importing.points import import_points, plan_points
from league.seasons.models import Night, Rating
from tests.seasons.past import member, night, table

LIST = "Date,Name,Place\n2025-03-14,Анна Пикова,1\n2025-03-14,Ben,2\n"
LIST += "2025-03-21,Ben,1\n2025-03-21,Анна Пикова,2\n"
READ = [(14, [("Анна Пикова", 1), ("Ben", 2)]), (21, [("Ben", 1), ("Анна Пикова", 2)])]


@pytest.fixture
def members(season):
    return add_player("Анна Пикова", nickname="Сова", by=None), member("Ben")


def sheet(text, wanted=OF_NIGHTS, **choices):
    return read_table(text.encode() if isinstance(text, str) else text, wanted, Choices(**choices))


def read(text, **choices):
    plan = plan_nights(sheet(text, **choices), None, "bank")
    nights = [(s.night.day.day, [(one.player.name, one.place) for one in s.placed]) for s in plan.steps]
    return nights, [f"{row}: {message}" for row, message in plan.problems]


def workbook():
    book, data = Workbook(), io.BytesIO()
    book.active.append(["Results"])
    book.active.append(["Place", "Player", "Date"])
    for day, placed in READ:
        for name, place in placed:
            book.active.append([place, name, datetime.fromisoformat(f"2025-03-{day}T19:30")])
    book.save(data)
    return data.getvalue()


FORMS = [
    LIST,
    workbook(),
    "Итоги весны\n\nДата;Фамилия;Имя;Место\n14.03.25;Пикова;Анна;1-е\n;;Ben;2\n"
    "21.03.25;;Ben;I\n;ПИКОВА;анна;II\n"
    "Итого;;;4".encode("cp1251"),
    "Игрок\t14.03.2025\t21.03.2025\tОчки\tМесто\nСова\t1\t2\t3\t1\nBen\t2\t1\t3\t1\nCora\t\t-\t0\t3",
    "14 марта 2025 г.\n1. Анна Пикова\n2. Ben\n\nMarch 21st, 2025\nBen - 1\nАнна Пикова 2",
    "3/14/2025,Анна Пикова,1\n3/14/2025,Ben,2\n3/21/2025,Ben,1\n3/21/2025,Анна Пикова,2",
    "14.03.2025 Анна Пикова 1\n14.03.2025 Ben 2\n21.03.2025 Ben 1\n21.03.2025 Анна Пикова 2",
]


@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_the_same_nights_are_read_from_any_usual_form(members, form):
    assert read(form) == (READ, [])


@pytest.mark.parametrize(
    "cell",
    ["2025-04-03", "03.04.2025", "3.4.25", "3 апреля 2025", "03-Apr-25", "Thu, April 3, 2025", "45750"],
)
def test_the_third_of_april_is_read_however_it_is_spelled(cell):
    assert read_date(cell, find_order([cell])) == date(2025, 4, 3)


def test_an_ambiguous_date_is_named_until_the_organiser_chooses(members):
    text = "Date,Name,Place\n03/04/2025,Ben,1\n03/04/2025,Сова,2"
    assert read(text) == (
        [],
        ["2: “03/04/2025” may be 2025-04-03 or 2025-03-04. Choose below how dates are written."],
    )
    assert read(text, date_order="mdy")[0] == [(4, [("Ben", 1), ("Анна Пикова", 2)])]


def test_dates_with_dots_do_not_settle_those_with_slashes():
    assert (find_order(["14/03/2025", "03/04/2025"]), find_order(["14.03.2025", "03/04/2025"])) == ("dmy", "")


def test_points_that_are_no_number_are_a_problem_and_an_empty_cell_is_passed_over(season):
    plan = plan_points(sheet("Name,Points\nA,NaN\nB,\nC,3", OF_POINTS), season)
    assert ([problem.row for problem in plan.problems], plan.passed_over) == ([2], [3])


def test_namesakes_are_named_and_their_whole_night_waits(members):
    add_player("Ben", by=None)
    nights, problems = read(LIST.replace("21,Ben", "21,Ben #2"))
    assert nights == READ[1:]
    assert problems == ["3: “Ben” fits more than one player: Ben #1, Ben #2. Write it as one of these."]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("1.3.2025,A,1\n1.3.2025,B,3", "Place 3 comes where 2 is due"),
        ("1.3.2025,A,1\n1.3.2025,B,2\n1.3.2025,C,1\n1.3.2025,D,2", "Place 2 comes where 3 is due"),
        ("1.3.2025,A,1\n1.3.2025,a,2", "listed twice"),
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
    import_nights(sheet(LIST), season, "bank", by=organiser)
    acts = AuditEntry.objects.count()
    again = import_nights(sheet(LIST), season, "bank", by=organiser)
    assert ([step.outcome for step in again.steps], AuditEntry.objects.count()) == (["unchanged"] * 2, acts)

    longer = sheet(LIST + "2025-03-21,Cora,3")
    with pytest.raises(Refused, match="Not in the club: Cora"):
        import_nights(longer, season, "bank", by=organiser)
    import_nights(longer, season, "bank", by=organiser, add_new=True)
    assert table(season) == [(1, "Анна Пикова", 4), (1, "Ben", 4), (3, "Cora", 1)]
    assert (Night.objects.count(), Rating.objects.count()) == (2, 3)


def test_only_the_organiser_imports_and_only_into_an_open_season(season, members, referee):
    with pytest.raises(Forbidden):
        import_nights(sheet(LIST), season, "bank", by=referee)
    close_season(season, by=None)
    with pytest.raises(Refused, match="Reopen"):
        import_nights(sheet(LIST + "2025-03-21,Cora,3"), season, "bank", by=None, add_new=True)
    assert (Night.objects.count(), Player.objects.count()) == (0, 2)


@pytest.mark.parametrize(
    "text",
    [
        "Место;Игрок;Игр;Очки\n1;Пикова Анна;3;1 200,5\n2;Ben;2;-7\nИтого;;5;1 193,5",
        "Name,Round 1 points,Round 2 points,Total\nСова,1000,200.5,1200.5\nBen,0,-7,-7",
        "1. Анна Пикова – 1200.5\n2. Ben -7",
    ],
)
def test_opening_points_are_read_and_set_once(season, members, text):
    import_points(sheet(text, OF_POINTS), season, by=None)
    assert table(season) == [(1, "Анна Пикова", Decimal("1200.5")), (2, "Ben", -7)]
    assert {step.outcome for step in plan_points(sheet(text, OF_POINTS), season).steps} == {"unchanged"}


def test_the_preview_saves_nothing_until_it_is_confirmed_as_seen(client, season, members, organiser):
    client.force_login(organiser)
    url = client.post(
        reverse("seasons:import_nights"), {"text": LIST, "season": season.pk, "game": "seka"}
    ).url
    seen = client.get(url)
    assert "14 March 2025 · Seka" in seen.text
    assert "preview has changed" in client.post(url, {"confirmed": "yes", "previewed": "other"}).text
    assert not Night.objects.exists()
    done = client.post(url, {"confirmed": "yes", "previewed": seen.context["plan"].fingerprint}, follow=True)
    assert "New: 2, corrected: 0" in done.text


def test_a_night_is_typed_in_corrected_and_deleted(client, season, members, organiser):
    client.force_login(organiser)
    form = {"day": "2025-03-14", "game": "bank", "season": season.pk, "weight": 1, "buy_in": 0}
    add = reverse("admin:seasons_night_add")
    assert "Not in the club: Bem" in client.post(add, form | {"results": "Сова\nBem"}).text
    assert "Results only" in client.post(add, form | {"results": "Сова\nBen"}, follow=True).text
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
    assert "2.5" in client.post(reverse("admin:seasons_openingpoints_add"), form, follow=True).text
    assert table(season)[0] == (1, "B", 3.5)
    delete = reverse("admin:seasons_openingpoints_delete", args=[season.opening_points.get().pk])
    client.post(delete, {"post": "yes"})
    assert table(season)[0] == (1, "A", 2)
