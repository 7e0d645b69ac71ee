"""What a roster, a sheet of opening points or a sheet of past nights says, as typed rows.

Each reader refuses a file that cannot be opened. What is wrong with its layout or its rows is in `problems`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Generic, NamedTuple, Self, TypeVar

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from league.refusals import Refused
from league.sheets import values
from league.sheets.files import ENCODINGS, SPARE_ROWS, Row, read_sheets
from league.sheets.headings import PLACEHOLDER, Column, is_label, is_prose
from league.sheets.layout import Cells, Layout, find_layout, heading_score
from league.sheets.lines import NIGHT_COLUMNS, describe_night, split_chips, split_place
from league.sheets.workbooks import MAX_ROWS, too_long
from league.spelling import fold, split_contacts, tidy

PERSON_COLUMNS = [Column.IGNORED, Column.NAME, Column.NICKNAME, Column.EMAIL, Column.PHONE]
ROSTER_COLUMNS = [*PERSON_COLUMNS, Column.CHIPS, Column.ID]
POINTS_COLUMNS = [*PERSON_COLUMNS, Column.POINTS, Column.PLAYED]
RESULT_COLUMNS = [
    *PERSON_COLUMNS,
    Column.DATE,
    Column.PLACE,
    Column.GAME,
    Column.TITLE,
    Column.BUY_IN,
    Column.CHIPS_WON,
]
LIST_MARK = re.compile(r"^(\d{1,5}[.)]\s*|[•·▪]\s*|[-–—*]\s+)(?=[^\W\d])")
T = TypeVar("T")
IsMemberName = Callable[[str], object]
"""Whether a name is a member's. Such a name is taken however odd it looks."""


class ReadOptions(NamedTuple):
    """What the organiser has said. Whatever is left empty is worked out."""

    sheet: int | None = None
    encoding: str = ""
    decimal_mark: str = ""
    date_order: str = ""
    columns: Sequence[str] = ()


DEFAULT_OPTIONS = ReadOptions()


class RowProblem(NamedTuple):
    row: int
    message: str


class ColumnPreview(NamedTuple):
    title: str
    held: str
    samples: list[str]


class Person(NamedTuple):
    name: str
    nickname: str = ""
    email: str = ""
    phone: str = ""
    exported_id: str = ""


class MemberRow(NamedTuple):
    row: int
    person: Person
    chips: int | None


class PointsRow(NamedTuple):
    row: int
    person: Person
    points: Decimal
    played: int | None


class ResultRow(NamedTuple):
    row: int
    person: Person
    place: int
    chips_won: int | None


@dataclass
class NightRows:
    day: date
    game: str
    title: str
    buy_in: int | None = None
    results: list[ResultRow] = field(default_factory=list)
    spoiled: bool = False
    """A row of it has a problem. Points depend on the whole field, so no part of it may be saved."""


def no_members(name: str) -> bool:
    return False


class ParsedSheet(Generic[T]):
    """One sheet of a file: how it is laid out, and what was read from it."""

    def __init__(
        self, data: bytes, wanted: Sequence[Column], choices: ReadOptions, knows: IsMemberName
    ) -> None:
        self.wanted, self.choices, self.knows = wanted, choices, knows
        score = partial(heading_score, wanted=wanted)
        self.sheets = read_sheets(data, score, choices.encoding)
        self.sheet = max(self.sheets, key=lambda it: max(score(row.cells) for row in it.rows[:SPARE_ROWS]))
        if choices.sheet is not None and 0 <= choices.sheet < len(self.sheets):
            self.sheet = self.sheets[choices.sheet]
        self.layout: Layout = find_layout(self.sheet, wanted)
        if len(choices.columns) == len(self.layout.columns) and set(choices.columns) <= set(wanted):
            self.layout.columns[:] = choices.columns
        self.records: list[T] = []
        self.problems: list[RowProblem] = []
        self.skipped = list(self.layout.above)
        """Titles, totals and remarks."""
        self._codes: Counter[str] = Counter()

    @property
    def meanings(self) -> list[tuple[str, str]]:
        return [(column.value, str(column.label)) for column in self.wanted]

    @property
    def columns(self) -> list[ColumnPreview]:
        return [
            ColumnPreview(
                title[:60] or get_column_letter(index + 1),
                str(held),
                list(islice((row.cell(index)[:40] for row in self.layout.body if row.cell(index)), 3)),
            )
            for index, (title, held) in enumerate(zip(self.layout.titles, self.layout.columns, strict=True))
        ]

    @property
    def notes(self) -> list[str]:
        """What was assumed or left out, so that nothing is dropped in silence."""
        notes, columns = [], self.columns
        if encoding := self.sheet.encoding.removesuffix("-sig"):
            notes.append(_("Encoding: %(name)s.") % {"name": ENCODINGS.get(encoding, encoding.upper())})
        if len(self.sheets) > 1:
            notes.append(_("Only the sheet “%(sheet)s” is read.") % {"sheet": self.sheet.name})
        if not self.layout.headings and len(columns) > 1:
            held = ", ".join(f"{view.title} — {Column(view.held).label}" for view in columns if view.samples)
            message = _("There are no headings, so the columns are read as: %(columns)s.")
            notes.append(message % {"columns": held})
        elif ignored := [view.title for view in columns if view.held == Column.IGNORED and view.samples]:
            notes.append(_("Columns that are not imported: %(columns)s.") % {"columns": ", ".join(ignored)})
        if rows := sorted(self.skipped):
            listed = [f"{row.number} ({' '.join(row.filled)[:40]})" for row in rows[:8]]
            listed += [str(row.number) for row in rows[8:100]] + ["…"] * (len(rows) > 100)
            message = _("Rows taken for titles, totals or remarks: %(rows)s.")
            notes.append(message % {"rows": ", ".join(listed)})
        return notes

    def has(self, *needed: Column) -> bool:
        """Whether the layout gives all these. If it does not, that is the sheet's one problem."""
        groups = self.layout.groups() if Column.PLACE in self.wanted else []
        held = [*self.layout.columns, *(column for said, _group in groups for column in said)]
        held += [Column.NAME] * (Column.NICKNAME in held)
        if missing := [column for column in needed if column not in held]:
            self.lacks(missing[0])
        elif not groups and (twice := [column for column in self.wanted[2:] if held.count(column) > 1]):
            self.fail(_("Only one column can be “%(column)s”. Choose which.") % {"column": twice[0].label})
        return not self.problems

    def lacks(self, column: Column) -> None:
        message = _(
            "The layout of this sheet cannot be read: “%(column)s” was not found. "
            "Give it a column with that heading, or say in the preview what each column holds."
        )
        self.fail(message % {"column": column.label})

    def fail(self, message: str, row: Row | None = None) -> None:
        row = row or (self.layout.headings or self.sheet.rows)[0]
        self.records, self.problems = [], [RowProblem(row.number, message)]

    def data_rows(self, rows: Iterable[Row]) -> list[Row]:
        """Without totals, remarks and the headings again, which go to `skipped`."""
        kept: list[Row] = []
        for row in rows:
            (kept if self.layout.is_data(row, self.knows) else self.skipped).append(row)
        if len(kept) > MAX_ROWS:
            raise too_long()
        for _row in kept[2:5]:
            if self.layout.ends_in_sums(kept):
                self.skipped.append(kept.pop())
        return kept

    def decimal_mark(self, column: Column, records: Iterable[Cells]) -> str:
        cells, whole = (record.get(column, "") for record in records), column != Column.POINTS
        return self.choices.decimal_mark or values.find_decimal_mark(cells, whole, self.sheet.separator)

    def person(self, row: Row, record: Cells) -> Person:
        width = max((len(heading.cells) for heading in self.layout.headings), default=len(row.cells))
        if self.sheet.separator == "," and any(row.cells[width:]):
            message = _("There are more cells than headings. Put quotation marks round a value with a comma.")
            raise Refused(message)
        if Column.NAME not in record and (
            self.wanted != ROSTER_COLUMNS or Column.NAME not in self.layout.columns
        ):
            record = record | {Column.NAME: record.get(Column.NICKNAME, ""), Column.NICKNAME: ""}
        return read_person(record, self.knows)

    @contextmanager
    def reporting(self, row: Row) -> Iterator[None]:
        """A refusal inside becomes the row's problem."""
        try:
            yield
        except Refused as refusal:
            self.problems.append(RowProblem(row.number, refusal.message))
            self._codes[refusal.code] += 1

    def finish(self, count: int, if_empty: str) -> Self:
        """Where most of the `count` entries have no name or no place, it is the layout that is at fault."""
        for code, column in (("not_place", Column.PLACE), ("not_name", Column.NAME)):
            if self._codes[code] > max(2, count / 2):
                self.lacks(column)
        if not (self.records or self.problems):
            self.fail(if_empty)
        self.problems = sorted(set(self.problems))
        return self


def read_person(record: Cells, knows: IsMemberName) -> Person:
    """An address or a phone number is taken for one in whichever of a person's cells it stands."""
    name, nickname, email, phone, exported_id = (
        record.get(held, "") for held in (*PERSON_COLUMNS[1:], Column.ID)
    )
    rests, emails, phones = zip(*map(split_contacts, (email, phone, nickname, name)), strict=True)
    if not rests[0] or values.is_blank(email):
        email = email if emails[0] and not phones[0] else next(filter(None, emails), "")
    if not rests[1] or values.is_blank(phone):
        phone = phone if phones[1] and not emails[1] else next(filter(None, phones), "")
    nickname = "" if re.fullmatch(r"[-–—]*|#?N/A|n/a|NULL|нет", nickname) else rests[2]
    # What an export holds was typed on purpose, however odd it looks.
    if exported_id and name:
        return Person(name, nickname, email, phone, exported_id)
    for text in (name, nickname):
        if "\ufffd" in text or "???" in text:
            message = _("The letters of “%(value)s” were lost. Save the original as XLSX or as CSV UTF-8.")
            raise values.cell_error(message, text)
    if not knows(name):
        if (emails[3] or phones[3]) and re.search(r"\d", LIST_MARK.sub("", rests[3])):
            message = _("“%(value)s” is not just a name. Give each detail a column of its own.")
            raise values.cell_error(message, name, "not_name")
        name = LIST_MARK.sub("", rests[3]).rstrip(",; ")
    if not name.strip("-–— "):
        raise Refused(_("There is no name. Type it, or delete the row."), "not_name")
    is_value = values.is_number(name) or values.is_date(name) or values.NOTHING.fullmatch(name)
    is_words = is_label(name) or is_prose(name) or PLACEHOLDER.fullmatch(fold(name))
    wrong = [text for text in (name, nickname) if values.FORMULA_ERROR.fullmatch(text) or "://" in text]
    if wrong or ((is_value or (is_words and not (email or phone))) and not knows(name)):
        message = _("“%(value)s” is not a name. Type the name, or delete the row.")
        raise values.cell_error(message, [*wrong, name][0], "not_name")
    return Person(name, nickname, email, phone)


def read_roster(
    data: bytes, choices: ReadOptions = DEFAULT_OPTIONS, *, knows: IsMemberName = no_members
) -> ParsedSheet[MemberRow]:
    reading = ParsedSheet[MemberRow](data, ROSTER_COLUMNS, choices, knows)
    rows = reading.data_rows(reading.layout.body) if reading.has(Column.NAME) else []
    records = [reading.layout.record(row) for row in rows]
    mark = reading.decimal_mark(Column.CHIPS, records)
    for row, record in zip(rows, records, strict=True):
        with reading.reporting(row):
            who = reading.person(row, record)
            if not who.exported_id:
                who = who._replace(email=values.read_email(who.email), phone=values.read_phone(who.phone))
            chips = values.read_chips(record.get(Column.CHIPS, ""), mark)
            reading.records.append(MemberRow(row.number, who, chips))
    if reading.layout.body and not (rows or reading.problems):
        reading.lacks(Column.NAME)
    return reading.finish(len(rows), _("There are no players under the headings. Add a row for each."))


def read_points(
    data: bytes, choices: ReadOptions = DEFAULT_OPTIONS, *, knows: IsMemberName = no_members
) -> ParsedSheet[PointsRow]:
    reading = ParsedSheet[PointsRow](data, POINTS_COLUMNS, choices, knows)
    rows = reading.data_rows(reading.layout.body) if reading.has(Column.NAME, Column.POINTS) else []
    records = [reading.layout.record(row) for row in rows]
    mark = reading.decimal_mark(Column.POINTS, records)
    for row, record in zip(rows, records, strict=True):
        if not (points := record.get(Column.POINTS, "")).strip("-–— "):
            reading.skipped.append(row)
            continue
        with reading.reporting(row):
            who, played = reading.person(row, record), values.read_whole(record.get(Column.PLAYED, ""))
            reading.records.append(PointsRow(row.number, who, values.read_number(points, mark), played))
    return reading.finish(len(rows), _("There are no results under the headings."))


def read_nights(
    data: bytes, game: str, choices: ReadOptions = DEFAULT_OPTIONS, *, knows: IsMemberName = no_members
) -> ParsedSheet[NightRows]:
    """`game` is for rows that name none. The nights are in the order of their dates."""
    reading = ParsedSheet[NightRows](data, RESULT_COLUMNS, choices, knows)
    results = _dated_results(reading) if reading.has(Column.NAME, Column.PLACE) else []
    records = [record for _row, record in results]
    written = [tuple(record.get(held, "") for held in NIGHT_COLUMNS[:3]) for record in records]
    order = choices.date_order or values.find_date_order(day for day, _game, _title in written)
    won_mark, buy_in_mark = (reading.decimal_mark(c, records) for c in (Column.CHIPS_WON, Column.BUY_IN))
    nights: dict[tuple[date, str, str], NightRows] = {}
    night_of: dict[tuple[str, ...], NightRows | None] = {}
    for (row, _record), (day, named, title) in zip(results, written, strict=True):
        if (day, named, title) not in night_of:
            night_of[day, named, title] = None
            with reading.reporting(row):
                when, played = values.read_date(day, order), values.read_game(named) if named else game
                new = NightRows(when, played, title)
                night_of[day, named, title] = nights.setdefault((when, played, fold(title)), new)
    times = Counter(written)
    for index, (row, record) in enumerate(results):
        if night := night_of[written[index]]:
            count = len(night.results)
            with reading.reporting(row):
                who, place = reading.person(row, record), values.read_place(record.get(Column.PLACE, ""))
                won = values.read_whole(record.get(Column.CHIPS_WON, ""), won_mark, least=-values.MAX_WHOLE)
                if night.buy_in is None:
                    night.buy_in = values.read_whole(record.get(Column.BUY_IN, ""), buy_in_mark)
                night.results.append(ResultRow(row.number, who, place, won))
            night.spoiled |= len(night.results) == count
        elif times[written[index]] == 1:
            # A slip in one row's date: the row belongs to the night above or to the one below.
            for near in filter(None, map(night_of.get, written[max(index - 1, 0) : index + 2])):
                near.spoiled = True
    reading.records = sorted(nights.values(), key=lambda night: night.day)
    if results and not any(day for day, _game, _title in written):
        reading.lacks(Column.DATE)
    return reading.finish(len(results), _("There are no results under the headings."))


def _dated_results(reading: ParsedSheet[NightRows]) -> list[tuple[Row, Cells]]:
    """A date, game or title that is written once holds for the rows under it."""
    layout, night, results = reading.layout, Cells(), []
    dated = [index for said, group in layout.groups() if Column.DATE in said for index in group]
    for row in layout.body:
        if sum(values.is_date(row.cell(index)) for index in dated) > 1:
            reading.fail(_("Another table begins here. Import one table at a time."), row)
            return []
    if Column.DATE not in layout.columns:
        for title in (reading.sheet.name, *(", ".join(row.filled) for row in layout.above)):
            night = describe_night(title) or night
    starts = {} if dated else {row: said for row in layout.body if (said := layout.night_begun_by(row))}
    rows = sorted([*reading.data_rows(row for row in layout.body if row not in starts), *starts])
    # A pivot table may have each player's nights under their name, instead of each night's players.
    by_player = rows and rows[0] not in starts and rows[-1] in starts and len(rows[-1].filled) > 1
    for row, record in layout.results(rows):
        if by_player and row in starts:
            results.append((row, record | starts[row] | night))
        elif by_player or row in starts:
            night = starts.get(row) or {Column.NAME: record.get(Column.NAME, "")}
        else:
            if (day := record.pop(Column.DATE, "")) and (dated or day != night.get(Column.DATE)):
                night = describe_night(day) or {Column.DATE: day}
            night = night | {held: record[held] for held in (Column.GAME, Column.TITLE) if held in record}
            if not night and len(row.filled) == 1:
                reading.skipped.append(row)
            elif record.keys() & {Column.NAME, Column.NICKNAME, Column.PLACE}:
                results.append((row, record | night))
        if len(results) > MAX_ROWS:
            raise Refused(_("This sheet has more than 20,000 results. Split it into smaller files."))
    return results


def read_typed_night(text: str, *, knows: IsMemberName = no_members) -> list[ResultRow]:
    """One night, a player on each line. If the first line has no place, the order gives the places."""
    lines = [split_chips(line) for line in map(tidy, text.splitlines()) if line]
    numbered = lines and not knows(lines[0][0]) and split_place(lines[0][0])[1]
    results = []
    for number, (line, chips) in enumerate(lines, 1):
        name, place = split_place(line) if numbered else (line, str(number))
        try:
            who, won = read_person({Column.NAME: name}, knows), int(chips.replace("−", "-") or 0)
            results.append(ResultRow(number, who, values.read_place(place), won))
        except Refused as refusal:
            message = _("Line %(number)s: %(problem)s")
            raise Refused(message % {"number": number, "problem": refusal.message}, refusal.code) from None
    return results
