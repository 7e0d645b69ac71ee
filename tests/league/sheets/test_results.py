from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from league.refusals import Refused
from league.sheets.nights import read_nights, read_typed_night
from league.sheets.reading import ReadOptions, read_points
from league.sheets.values import find_date_order, read_date, read_place
from tests.league.players.samples import workbook

FILES = Path(__file__).with_name("files")
JANUARY, FEBRUARY = date(2026, 1, 24), date(2026, 2, 21)
TWO_NIGHTS = {
    JANUARY: {"Alma Reed": 1, "Boris Kane": 2, "Clara Voss": 3},
    FEBRUARY: {"Boris Kane": 1, "Alma Reed": 2},
}


def reading(form, **choices):
    if isinstance(form, str):
        for short, long in {
            "D1": "24.01.2026",
            "D2": "21.02.2026",
            "@A": "Alma Reed",
            "@B": "Boris Kane",
            "@C": "Clara Voss",
        }.items():
            form = form.replace(short, long)
        form = form.encode()
    return read_nights(form, "bank", ReadOptions(**choices))


def nights(form, **choices):
    read = reading(form, **choices)
    assert read.problems == []
    assert len({night.day for night in read.records}) == len(read.records)
    return {night.day: {row.person.name: row.place for row in night.results} for night in read.records}


LAYOUTS = {
    "list": "Date,Name,Place\nD1,@A,1\nD1,@B,2\nD1,@C,3\nD2,@B,1\nD2,@A,2",
    "list, dates once": "Дата;Игрок;Место\nD1;@A;1\n;@B;2\n;@C;3\nD1 Итог;;6\nD2;@B;1\n;@A;2\nОбщий итог;;9",
    "list, no headings": "D1,@A,1\nD1,@B,2\nD1,@C,3\nD2,@B,1\nD2,@A,2",
    "list in German": "Datum;Spieler;Platz\nD1;@A;1\nD1;@B;2\nD1;@C;3\nD2;@B;1\nD2;@A;2",
    "“Place” is the venue": "Night,Place,Name,Rank\nD1,Pub,@A,1\nD1,Pub,@B,2\nD1,Pub,@C,3\nD2,Hall,@B,1\n"
    "D2,Hall,@A,2",
    "blocks": "Results of D1\nPlace,Name\n1,@A\n2,@B\n3,@C\n\nResults of D2\nPlace,Name\n1,@B\n2,@A\n"
    "Updated 01.03.2026",
    "blocks side by side": "D1,,,D2,\nPlace,Name,,Place,Name\n1,@A,,1,@B\n2,@B,,2,@A\n3,@C,,3,",
    "grid": "Player,D1,D2,Points,Place\n@A,1,2,4,1\n@B,2,1,4,1\n@C,3,-,1,3",
    "grid with other dates": "Player,Date born,D1,D2\n@A,1.1.2020,1,2\n@B,2.1.2020,2,1\n@C,3.1.2020,3,",
    "grid, dates as numbers": "Player,46046,46074\n-,-,-\n@A,１,2\n@B,2,1\n@C,3,",
    "remarks": ",D1,,D2,,\n,Place,Pts,Place,Pts,Remarks\n@A,1,3,2,1,paid\n@B,2,2,1,2,late\n@C,3,1,,,new",
    "grid, empty corner": ",D1,D2\n@A,1st,2nd\n@B,2nd,1st\n@C,3rd,dnp",
    "grid, counted in other words": "Игрок;D1;D2\n@A;1;2\n@B;2;1\n@C;3;\nПришло;3;2",
    "grid, prize pool": "Player,D1,D2\n@A,1,2\n@B,2,1\n@C,3,\nPrize pool,300,200\nEntrants,3,2",
    "grid, words round the dates": "Player,Night 1 (D1),Night 2 (D2)\n@A,1,2\n@B,2,1\n@C,3,",
    "grid, rounds over dates": "Player,Round 1,Round 2\n,D1,D2\n@A,1,2\n@B,2,1\n@C,3,",
    "grid, dates over rounds": "Player,D1,D2\n,Round 1,Round 2\n@A,1,2\n@B,2,1\n@C,3,",
    "grid, points first": ";D1;;D2;;Итого\nИгрок;Очки;Место;Очки;Место;\n@A;3;1;1;2;4\n@B;2;2;2;1;4\n"
    "@C;1;3;;;1",
    "grid, the season's place last": ",D1,,D2,,\nName,Place,Pts,Place,Pts,Place\n@A,1,3,2,1,1\n"
    "@B,2,2,1,2,1\n@C,3,1,,,3",
    "pivot": "Sum of Place,Column Labels,,\nRow Labels,D1,D2,Grand Total\n@A,1,2,3\n@B,2,1,3\n@C,3,,3\n"
    "(blank),,,\nGrand Total,6,3,9",
    "pivot in Russian": "Сумма по полю Место;Названия столбцов\nНазвания строк;D1;D2;Общий итог\n"
    "@A;1;2;3\n@B;2;1;3\n@C;3;;3\nОбщий итог;6;3;9",
    "pivot, turned": "Sum of Place,Column Labels,,,\nRow Labels,@A,@B,@C,Grand Total\nD1,1,2,3,6\n"
    "D2,2,1,,3\nGrand Total,3,3,3,9",
    "pivot, names under dates": "Row Labels,Sum of Place\nD1,6\n@A,1\n@B,2\n@C,3\nD2,3\n@A,2\n@B,1\n"
    "Grand Total,9",
    "pivot, dates under names": "Row Labels,Sum of Place\n@A,3\nD1,1\nD2,2\n@B,3\nD1,2\nD2,1\n@C,3\nD1,3\n"
    "Grand Total,9",
    "pivot, names once": "Name,Date,Place\n@A,D1,1\n,D2,2\n@A Total,,3\n@B,D1,2\n,D2,1\n@C,D1,3",
    "grid, winners below": "Player,D1,D2\n@A,1,2\n@B,2,1\n@C,3,\nWinner,@A,@B",
    "a night cancelled": "Date,1st,2nd,3rd\nD1,@A,@B,@C\n07.02.2026,Cancelled,,\nD2,@B,@A,",
    "a line for each night, in words": "D1 - @A won, @B second, @C third\nD2: 1 @B 2 @A",
    "a column for each player": "Date,@A,@B,@C,Players\nD1,1,2,3,3\nD2,2,1,,2",
    "names under places": "Date,Venue,Players,1st,2nd,3rd\nD1,Pub,3,@A,@B,@C\nD2,Hall,2,@B,@A,",
    "names under numbers": ",1,2,3\nD1,@A,@B,@C\nD2,@B,@A,-",
    "names under words": "Date,Winner,Runner-up,Third\nD1,@A,@B,@C\nD2,@B,@A,",
    "names under first, second": "Date,First,Second,Third\nD1,@A,@B,@C\nD2,@B,@A,",
    "names under places in Russian": "Дата;1 место;2 место;3 место\nD1;@A;@B;@C\nD2;@B;@A;",
    "names under a merged heading": "Дата;Места;;\n;1;2;3\nD1;@A;@B;@C\nD2;@B;@A;",
    "names under dates": "Place,D1,D2\n1,@A,@B\n2,@B,@A\n3,@C,",
    "names under dates, numbered": "№;D1;D2\n1;@A;@B\n2;@B;@A\n3;@C;",
    "lines": "Our results\n24 января 2026 г.\n1. @A\n2. @B\n3. @C\n\nFebruary 21st, 2026\n@B - 1\n@A 2",
    "lines with ordinals": "Saturday, 24 January 2026\n1st @A\n2nd: @B\n3rd place - @C\nD2:\n"
    "1 место — @B\n2-е место @A",
    "lines with medals": "D1\n🥇 @A\n🥈 @B\n🥉@C\nWell played, everyone!\nD2\nWinner: @B\nRunner-up: @A",
    "lines with points": "D1\n1) @A - 30 pts\n2) @B - 20 pts\n3) @C - 10 pts\nD2\n1. @B (20)\n2. @A (10)",
    "lines in order": "D1\n@A\n@B\n@C\n\nD2\n@B\n@A",
    "lines with dates": "D1 @A 1\nD1 @B 2\nD1 @C 3\nD2 @B 1\nD2 @A 2",
    "a line for each night": "D1: 1. @A, 2. @B, 3. @C\nD2: 1. @B 2. @A",
    "a line for each night, in order": "D1 - @A, @B, @C\nD2: @B, @A",
    "a line for each night, places last": "D1 @A 1; @B 2; @C 3\nD2 @B (1), @A (2)",
    "workbook": workbook(
        [["Read me first"]],
        [
            ["Results"],
            ["Place", "Player", "Date"],
            *(
                [place, name, datetime.fromisoformat(f"{day}T19:30")]
                for day, night in TWO_NIGHTS.items()
                for name, place in night.items()
            ),
        ],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_ordinary_layout_gives_the_same_two_nights(layout):
    assert nights(LAYOUTS[layout]) == TWO_NIGHTS


@pytest.mark.parametrize("name", ["grid-count-row.csv", "grid-two-heading-rows.xlsx"])
def test_a_grid_with_a_count_row_or_two_heading_rows_gives_its_five_players(name):
    assert nights((FILES / name).read_bytes()) == {
        JANUARY: {"Alma Reed": 2, "Boris Kane": 1, "Clara Voss": 3, "Denis Hart": 4},
        FEBRUARY: {"Alma Reed": 1, "Boris Kane": 3, "Denis Hart": 2, "Edith Moor": 4},
    }


def test_the_last_player_of_a_grid_is_not_taken_for_its_count():
    assert nights("Player,D1,D2\n@A,1,1\n@B,3,3\n@C,2,2")[JANUARY] == {
        "Alma Reed": 1,
        "Boris Kane": 3,
        "Clara Voss": 2,
    }
    assert nights("Player,D1,D2\n@A,1,1\n@B,2,2\n@C,3,3")[JANUARY] == TWO_NIGHTS[JANUARY]


def test_dates_are_read_from_an_xls_file():
    assert nights((FILES / "formula-error.xls").read_bytes()) == {JANUARY: {"Alma Reed": 1, "Boris Kane": 2}}


@pytest.mark.parametrize(
    "form", ["Date;1st;2nd;3rd\nD1;@A;@B, @C;", "D1\n1. @A\n2nd= @B & @C", "D1\n1. @A\nT-2 @B\nT-2 @C"]
)
def test_players_who_share_a_place_may_be_written_together(form):
    assert nights(form) == {JANUARY: {"Alma Reed": 1, "Boris Kane": 2, "Clara Voss": 2}}


@pytest.mark.parametrize(
    "form",
    [
        "Spring Cup, D1, Seka\n1. @A +50\n2. @B -50",
        "D1 Seka: 1. @A +50, 2. @B -50".replace("D1", "Spring Cup (D1)"),
        "Date,Game,Event,Name,Place,Net\nD1,Seka,Spring Cup,@A,1,50\n,,,@B,2,-50",
        ",Spring Cup - Seka - D1,,D2,\nName,Place,Net,Place,Net\n@A,1,50,,\n@B,2,-50,,",
    ],
)
def test_a_nights_game_name_and_chips_are_read(form):
    [night] = reading(form).records
    assert (night.day, night.game, night.title) == (JANUARY, "seka", "Spring Cup")
    assert [(row.person.name, row.chips_won) for row in night.results] == [
        ("Alma Reed", 50),
        ("Boris Kane", -50),
    ]


def test_a_name_that_is_a_month_makes_no_date():
    assert nights("D1\n1.Май Иван\n2 Марта Ким") == {JANUARY: {"Май Иван": 1, "Марта Ким": 2}}


def test_two_columns_for_one_day_are_two_nights():
    first, second = reading("Player,D1,D1\n@A,1,2\n@B,2,1").records
    assert ([row.place for row in first.results], [row.place for row in second.results]) == ([1, 2], [2, 1])


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("Player,Week 1,Week 2\n@A,1,2\n@B,2,1\n@C,3,", "cannot be read"),
        ("Name,Place\n@A,1\n@B,2", "cannot be read: “Date”"),
        ("Date,Name,Points\nD1,@A,1\nD1,@B,2", "cannot be read: “Place”"),
        ("D1\n№;Игрок;Очки\n1;@A;10\n2;@B;20", "cannot be read: “Place”"),
        ("Player,D1,D2\n@A,10,7\n@B,7,10\n@C,5,", "cannot be read: “Place”"),
        ("Player,D1,D2,Points\n@A,3,1,4\n@B,2,2,4\n@C,1,,1", "cannot be read: “Place”"),
        ("Player,D1,D2,Total\n@A,3,1,4\n@B,2,2,4\n@C,1,,1", "cannot be read: “Place”"),
        ("Sum of Points,Column Labels\nRow Labels,D1,D2\n@A,2,1\n@B,1,2", "cannot be read: “Place”"),
        ("Player,D1,D2\n@A,yes,yes\n@B,yes,no\n@C,no,yes", "cannot be read: “Place”"),
        ("Name,Email\n@A,a@example.org\n@B,b@example.org", "cannot be read: “Place”"),
        ("Player,D1,D2\n@A,1,2\n@B,2,1\n\nPlayer,07.03.2026,14.03.2026\n@A,1,2\n@B,2,1", "Another table"),
    ],
)
def test_a_layout_that_cannot_be_read_says_so_and_nothing_else(form, said):
    read = reading(form)
    [problem] = read.problems
    assert (said in problem.message, read.records) == (True, [])


@pytest.mark.parametrize("form", ["Player,D1,D2\n@A,3,1\n@B,2,2\n@C,1,", "Date,@A,@B,@C\nD1,3,2,1\nD2,1,2,"])
def test_a_grid_of_plain_numbers_is_ambiguous_and_can_be_read_as_points(form):
    assert reading(form).is_ambiguous_grid
    assert nights(form)[JANUARY] == {"Alma Reed": 3, "Boris Kane": 2, "Clara Voss": 1}
    assert nights(form, grid_holds_points=True) == TWO_NIGHTS


def test_equal_points_in_a_grid_share_a_place():
    found = nights("Player,D1,D2\n@A,2.5,1\n@B,2.5,2\n@C,1,", grid_holds_points=True)
    assert found[JANUARY] == {"Alma Reed": 1, "Boris Kane": 1, "Clara Voss": 3}


@pytest.mark.parametrize(
    "form",
    [
        ",D1,D2\n@A,1st,2nd\n@B,2nd,1st\n@C,3rd,",
        ",D1,,D2,\n,Place,Pts,Place,Pts\n@A,1,3,2,1\n@B,2,2,1,2\n@C,3,1,,",
        "Sum of Place,Column Labels\nRow Labels,D1,D2\n@A,1,2\n@B,2,1\n@C,3,",
        "Date,Name,Place\nD1,@A,1\nD1,@B,2\nD1,@C,3\nD2,@B,1\nD2,@A,2",
    ],
)
def test_a_sheet_that_says_it_holds_places_is_never_read_as_points(form):
    assert not reading(form).is_ambiguous_grid
    assert nights(form, grid_holds_points=True) == TWO_NIGHTS


def test_the_organiser_may_say_that_a_grid_holds_places():
    form = "Player,D1,D2,Points\n@A,1,2,3\n@B,2,1,3\n@C,3,,3\nDenis Hart,4,,4"
    assert nights(form, columns=["name", "place", "place", "ignored"])[FEBRUARY] == TWO_NIGHTS[FEBRUARY]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("D1,Guest,3", "“Guest” is not a name"),
        ("D1,@C,last", "is not a place"),
        ("31.2.2026,@C,3", "not a whole date"),
    ],
)
def test_one_bad_row_is_named_and_spoils_its_night(row, said):
    read = reading(f"Date,Name,Place\nD2,@B,1\nD2,@A,2\nD1,@A,1\nD1,@B,2\n{row}")
    assert [(night.day, night.has_problem) for night in read.records] == [(JANUARY, True), (FEBRUARY, False)]
    assert [(problem.row, said in problem.message) for problem in read.problems] == [(6, True)]


@pytest.mark.parametrize(
    "cell",
    [
        "2",
        "2.0",
        "2.",
        "T-2",
        "T2",
        "2T",
        "=2",
        "2=",
        "2nd=",
        "=2nd",
        "2nd-3rd",
        "2–3",
        "Tied 2nd",
        "2nd (tie)",
        "2-е",
        "2-3 места",
        "2 место",
        "II",
        "II место",
        "Second",
        "🥈",
    ],
)
def test_second_place_is_read_however_it_is_spelled(cell):
    assert read_place(cell) == 2


@pytest.mark.parametrize(
    "cell",
    [
        "2025-04-03",
        "03.04.2025",
        "3.4.25",
        "3 апреля 2025",
        "03-Apr-25",
        "Thu, April 3, 2025",
        "45750",
        "3rd of April 2025",
        "2025/04/03 1:36:48 pm GMT+3",
        "2025-04-03T19:30:00Z",
        "03.04.2025 (чт)",
        "20250403",
    ],
)
def test_the_third_of_april_is_read_however_it_is_spelled(cell):
    assert read_date(cell, find_date_order([cell])) == date(2025, 4, 3)


def test_dates_with_dots_do_not_settle_those_with_slashes():
    assert find_date_order(["14/03/2025", "03/04/2025"]) == "dmy"
    assert find_date_order(["14.03.2025", "03/04/2025"]) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Место;Игрок;Игр;Очки\n1;Ann Lee;3;1 200,5\n2;Ben;2;-7\nИтого;;5;1 193,5",
        "Name,Round 1 points,Round 2 points,Total\nAnn Lee,1000,200.5,1200.5\nBen,0,-7,-7\n"
        "No of players,2,2,2",
        ",Spring,,Total\nName,Place,Points,Points\nAnn Lee,1,9,1200.5\nBen,2,1,-7",
        "Row Labels,Sum of Points\nAnn Lee,1200.5\nBen,-7\nGrand Total,1193.5",
        "Autumn 2026\n1. Ann Lee – 1200.5\n2. Ben -7",
        "Ann Lee – 1200,5\nBen: -7,0",
        "1;Ann Lee;1200,5\n2;Ben;-7",
    ],
)
def test_opening_points_are_read_from_any_usual_layout(text):
    read = read_points(text.encode())
    assert read.problems == []
    assert [(row.person.name, row.points) for row in read.records] == [
        ("Ann Lee", Decimal("1200.5")),
        ("Ben", -7),
    ]


def test_a_typed_night_has_places_or_is_in_their_order():
    def typed(text):
        return [(row.person.name, row.place, row.chips_won) for row in read_typed_night(text)]

    assert typed("Ben #2 +50\nAnn -50") == [("Ben #2", 1, 50), ("Ann", 2, -50)]
    assert typed("T-1 Ben #2\n1st= Ann") == [("Ben #2", 1, 0), ("Ann", 1, 0)]
    with pytest.raises(Refused, match="Line 2: There is no place"):
        typed("1. Ben\nAnn")
