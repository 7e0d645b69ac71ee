import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from league.refusals import Refused
from league.sheets.nights import read_nights
from league.sheets.reading import ReadOptions, read_points, read_roster
from tests.harness.selection import short_or_long
from tests.league.players.samples import TABLE, THIRTEEN, sample, workbook

FILES = Path(__file__).with_name("files")
CLEAN = sample("clean.csv").decode().replace("\r\n", "\n")
TYPED = [TABLE[0], *map(list, THIRTEEN)]


def read(data, **choices):
    roster = read_roster(data.encode() if isinstance(data, str) else data, ReadOptions(**choices))
    assert roster.problems == []
    return [(*person[:4], chips or 0) for _, person, chips, _team in roster.records]


def names(data):
    return [row[0] for row in read(data)]


def chips(*cells, **choices):
    return [row[4] for row in read("Name;Chips\n" + "".join(f"Ann;{cell}\n" for cell in cells), **choices)]


FORMS = {
    **{name: sample(name) for name in ("clean.csv", "russian-excel.csv", "split-names.tsv")},
    **{name: sample(name) for name in ("clean.xls", "clean.ods")},
    "xlsx": workbook(TYPED),
    "xlsx with a cover sheet": workbook([["Read me first"]], TYPED),
    "xlsx with a sum": workbook([*TYPED, ["Total", None, None, None, "=SUM(E2:E14)"]]),
    "xlsx off the corner": workbook([[], *([None, *row] for row in TYPED)]),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "sep line": "sep=^\n" + CLEAN.replace(",", "^"),
    "pasted cells": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", " , "),
    "markdown": "```\n" + CLEAN.replace(",", " | ").replace("\n", "\n---|---|---|---|---\n", 1) + "```\n",
    "no headings": CLEAN.split("\n", 1)[1],
    "headings again": CLEAN + "\n" + CLEAN.split("\n")[0],
    "a row of units": CLEAN.replace("\n", "\n,,,,pcs\n", 1),
    "totals": CLEAN + "Итого:,,,,28200\n",
    "a bare sum": CLEAN + ",,,,28200\n",
    "a footer": CLEAN + "\nОбновлено 01.02.2026\n* по данным казначея\n",
    "two heading rows": "Name,Nickname,Contacts,,Chips\n,,Email,Phone," + CLEAN[CLEAN.index("\n") :],
    "contacts under each other's headings": CLEAN.replace("Email,Phone", "Phone,Email"),
    "a count and a section": CLEAN.replace("\n", "\nActive members\n", 1) + "Number of members,,,,13\n",
    "wordy headings": "ФИО игрока,Nick name,Адрес эл. почты,Номер телефона,Баланс (шт.)"
    + CLEAN[CLEAN.index("\n") :],
}
CYRILLIC = [
    "cp1251",
    "koi8-r",
    "cp866",
    "mac-cyrillic",
    "iso8859-5",
    "utf-8-sig",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_sample_gives_the_same_thirteen(form):
    assert read(FORMS[form]) == THIRTEEN


@pytest.mark.parametrize("encoding", CYRILLIC)
def test_even_a_single_name_comes_through_the_usual_encodings(encoding):
    assert read(CLEAN.encode(encoding)) == THIRTEEN
    for name, *_ in THIRTEEN:
        assert names(name.encode(encoding)) == [name]


def test_the_encoding_is_told_and_may_be_chosen():
    data = "Łukasz Żak\nJiří Dvořák".encode("cp1250")
    roster = read_roster(data, ReadOptions(encoding="cp1250"))
    assert [row.person.name for row in roster.records] == ["Łukasz Żak", "Jiří Dvořák"]
    assert roster.notes == ["Encoding: Windows-1250."]


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp850"])
def test_western_names_are_not_taken_for_russian(encoding):
    western = ["José Müller", "François Dupré", "Zoë Smith"]
    assert names("\n".join(western).encode(encoding)) == western


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nNick",
        "Name\nAnn Lee\nNick",
        "1. Ann Lee\n2) Nick",
        "* Ann Lee\n* Nick",
        "Ann Lee,\nNick,",
        "Список клуба, осень\nAnn Lee\nNick\nВсего 2 игрока",
        "Autumn 2026\n\nAnn Lee\nNick",
        "1;Ann Lee\n2;Nick",
        "Hi all,\nAnn Lee\nPaid up to March\nNick\nThanks",
        "Men\nAnn Lee\nWaiting list\nNick\nPlease bring your own cards!\n2 players",
    ],
)
def test_a_bare_list_is_a_roster(text):
    assert read(text) == [("Ann Lee", "", "", "", 0), ("Nick", "", "", "", 0)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Фамилия;Имя;Отчество\nКим;Анна;Львовна", "Ким Анна Львовна"),
        ("First name,Last name\nAnn,Lee", "Ann Lee"),
        ("Фамилия;Имя;ФИО\nКим;Анна;Ким А.", "Ким А."),
        ("Player;Name;Team name\n17;Ann;Owls", "Ann"),
        ('Name,Chips\n"Lee, Ann",5', "Lee, Ann"),
        ("Name\nLee, Ann", "Lee, Ann"),
        ('Name,Chips\n"Ace" Lee,5', '"Ace" Lee'),
        ("Name,Chips\nSum Lee,5", "Sum Lee"),
        ("Name,Chips\n=1+1,5", "=1+1"),
        ("Spieler;Guthaben\nAnn;5", "Ann"),
    ],
)
def test_the_name_is_found_and_kept_whole(text, name):
    assert names(text) == [name]


@pytest.mark.parametrize(
    "cell",
    [
        "1 500",
        "1\xa0500,00",
        "1\u202f500",
        "1,500.00",
        "1.500,00",
        "1'500",
        "1500.0",
        "1500,000",
        "+1500",
        "1,5E+03",
        "1 500 ₽",
        "$1500",
        "1500 руб.",
        "1500 фишек",
        "'1500",
        '="1500"',
        "1500,-",
        "１５００",
    ],
)
def test_numbers_are_read_however_they_are_spelled(cell):
    assert chips(cell) == [1500]


def test_debts_and_blanks():
    assert chips("-300", "−300", "(300)", "300-", "-1 300,00", "", "—") == [-300] * 4 + [-1300, 0, 0]


def test_a_column_shows_what_its_marks_mean():
    assert chips("1,500", "800") == chips("1.500", "800") == [1500, 800]
    assert chips("1,000", "800,000", "1500,000") == [1, 800, 1500]
    assert chips("1.000", decimal_mark=",") == [1000]


@pytest.mark.parametrize(
    ("data", "row", "said"),
    [
        ("Name;Chips\nAnn;1.000", 2, "“1.000” may mean 1000 or 1"),
        ("Name;Chips\nAnn;2000\nBob;12,500", 3, "may mean 12500 or 12.5"),
        ("Name;Chips\nAnn;about 5", 2, "not a number"),
        ("Name;Chips\nAnn;15 00", 2, "not a number"),
        ("Name;Chips\nAnn;1e99", 2, "too many"),
        ("Name,Chips\nAnn,1,500", 2, "more cells than headings"),
        ("Name;Phone\nAnn;7,9E+10", 2, "cut the phone"),
        ("Name;Email\nAnn;ann@", 2, "not one e-mail"),
        ("Name;Chips\n????? ????;5", 2, "were lost"),
        ("Ann Lee  ann@example.org  500", 1, "not just a name"),
        ("Name;Chips\nAnn;5\nTBD;5", 3, "“TBD” is not a name"),
        ("Name;Chips\nAnn;5\n01.02.2026;5", 3, "is not a name"),
        ("Name;Nickname\nAnn;#REF!", 2, "“#REF!” is not a name"),
        ("Name;Chips\n1;5\n2;6\n3;7\n4;8", 1, "layout of this sheet cannot be read: “Name”"),
        ((FILES / "formula-error.xls").read_bytes(), 3, "“#DIV/0!” is not a number"),
        ("Email;Chips\nann@example.org;5", 1, "layout of this sheet cannot be read: “Name”"),
        ("Name,Ann,Bob\nEmail,a@example.org,b@example.org\nChips,5,6", 1, "cannot be read"),
        ("Name;Chips", 1, "no players"),
        (workbook([["Name", "Chips"], ["Ann", 1.234]]), 2, "not a whole number"),
        (workbook([["Name", "Chips"], ["Ann", "#DIV/0!"]]), 2, "“#DIV/0!” is not a number"),
        (workbook([["Name", "Chips"], ["Ann", "=2+2"]]), 2, "“=2+2” is not a number"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_doubtful_row_is_named_and_not_guessed(data, row, said):
    [problem] = read_roster(data.encode() if isinstance(data, str) else data).problems
    assert problem.row == row
    assert said in problem.message


def test_addresses_under_username_are_addresses():
    assert read((FILES / "google-form-username.csv").read_bytes()) == [
        ("Alma Reed", "", "alma.reed@example.com", "9005550101", 0),
        ("Boris Kane", "", "bk@example.org", "9005550102", 0),
    ]


def test_a_mailing_list_is_a_roster():
    assert read((FILES / "mail-list-roster.txt").read_bytes()) == [
        ("Alma Reed", "", "alma.reed@example.com", "", 0),
        ("boris", "", "bk@example.org", "", 0),
        ("Clara Voss", "", "cv@example.net", "", 0),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee <a@example.org>, Bob Ray <b@example.org>",
        '"Ann Lee" <a@example.org>; "Bob Ray" <b@example.org>;',
        'Club members\n"Ann Lee" <a@example.org>\nBob Ray <b@example.org>',
        "1. Ann Lee (a@example.org)\n2. Bob Ray - b@example.org",
        "Name,Email\na@example.org,Ann Lee\nb@example.org,Bob Ray",
        "Name,Nickname\nAnn Lee,a@example.org\nBob Ray,b@example.org",
        "Имя пользователя;ФИО\na@example.org;Ann Lee\nb@example.org;Bob Ray",
    ],
)
def test_an_address_is_one_wherever_it_stands(text):
    assert read(text) == [("Ann Lee", "", "a@example.org", "", 0), ("Bob Ray", "", "b@example.org", "", 0)]


@pytest.mark.parametrize("heading", ["Contact", "Email", "Phone", "Username"])
def test_one_column_may_hold_addresses_and_phones(heading):
    assert read(f"Name,{heading}\nAnn,a@example.org\nBob,+7 900 555-01-02") == [
        ("Ann", "", "a@example.org", "", 0),
        ("Bob", "", "", "+7 900 555-01-02", 0),
    ]


def test_typed_lines_give_chips_and_phones_but_numbered_names_stay_whole():
    for text in ("Ann Lee - 1 500\nBob 300", "Ann Lee: 1,500\nBob: 300 chips"):
        assert read(text) == [("Ann Lee", "", "", "", 1500), ("Bob", "", "", "", 300)]
    assert [row[3:] for row in read("Ann 8 900 555 01 01\nBob +7 900 555 01 02")] == [
        ("8 900 555 01 01", 0),
        ("+7 900 555 01 02", 0),
    ]
    assert names("Player 1999\nPlayer 2000") == ["Player 1999", "Player 2000"]
    assert names("Bot 1\nBot 2\nBot 3") == ["Bot 1", "Bot 2", "Bot 3"]


def test_names_may_stand_on_one_line():
    assert names("Ann, Bob Ray, Cy") == ["Ann", "Bob Ray", "Cy"]


def test_a_members_name_is_taken_however_odd():
    roster = read_roster(b"Name\nGuest\nHost\n007", knows=lambda name: True)
    assert [row.person.name for row in roster.records] == ["Guest", "Host", "007"]


def test_what_is_left_out_is_said():
    assert read_roster(sample("russian-excel.csv")).notes == [
        "Encoding: Windows-1251.",
        "Columns that are not imported: №.",
        "Rows taken for titles, totals or remarks: 1 (Список клуба, осень).",
    ]


def packed(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return file.getvalue()


FAR_ODS = '<t:table><t:table-row t:number-rows-repeated="900000"><t:table-cell o:value-type="string">'


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b"", "empty"),
        (lambda: b"\xef\xbb\xbf ;;\r\n", "empty"),
        (lambda: workbook([]), "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(40), "picture"),
        (lambda: b"%PDF-1.7\n", "not_a_sheet"),
        (lambda: bytes(range(256)) * 9, "not_a_sheet"),
        (lambda: b"a" * (5 * 2**20 + 1), "too_large"),
        (lambda: b"a;" * 2**20, "too_wide"),
        (lambda: b"Name\n" + b"Ann\n" * 20_001, "too_many_rows"),
        (lambda: packed("xl/sharedStrings.xml", bytes(51 * 2**20)), "too_large"),
        (lambda: workbook([["Ann"]], cells={"XFD50000": "x"}), "too_wide"),
        (lambda: workbook([["Ann"]], cells={"A1048576": "x"}), "too_many_rows"),
        (lambda: packed("content.xml", FAR_ODS), "too_many_rows"),
        (lambda: packed("word/document.xml", "<w/>"), "bad_workbook"),
        (lambda: workbook(TYPED)[:900], "bad_workbook"),
        (lambda: sample("clean.xls")[:900], "bad_workbook"),
        (lambda: b'Name,Notes\nAnn,"tall\nBob,\n', "open_quote"),
    ],
)
def test_what_is_no_roster_is_refused_with_the_reason(make, code):
    with pytest.raises(Refused) as refusal:
        read_roster(make())
    assert refusal.value.code == code


PIECES = [
    "Name",
    "Фишки",
    "Ann",
    "Ёж",
    "a@b.org",
    "1,5",
    "1.000",
    "²",
    "-",
    "(",
    '"',
    "'",
    "=",
    "sep=",
    "итого",
    *("Date", "Place", "1", "2nd", "24.01.2026", "3 May", "Total", ":", "Seka"),
]


@settings(max_examples=short_or_long(100, 300), derandomize=True, deadline=None)
@given(
    st.binary(max_size=60)
    | st.lists(st.sampled_from([*PIECES, *",;\t| \n\n\r\x00"]), max_size=25).map(
        lambda p: "".join(p).encode()
    )
)
def test_any_bytes_are_refused_or_read_with_every_row_accounted_for(data):
    try:
        roster, points, nights = read_roster(data), read_points(data), read_nights(data, "bank")
    except Refused:
        return
    for reading in (roster, points):
        accounted = {record.row for record in reading.records} | {row.number for row in reading.skipped}
        assert reading.problems or accounted >= {row.number for row in reading.layout.body}
    assert nights.problems or nights.records
    assert all(isinstance(note, str) for reading in (roster, points, nights) for note in reading.notes)
