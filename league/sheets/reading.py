"""What a roster, a sheet of opening points or a sheet of past nights says, as typed rows.

Each reader refuses a file that cannot be opened. What is wrong with its layout or its rows is in `problems`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from league.refusals import Refused
from league.sheets import values
from league.sheets.files import ENCODINGS, SPARE_ROWS, Row, read_sheets
from league.sheets.headings import PLACEHOLDER, Column, is_label, is_prose, is_remark, is_totals
from league.sheets.layout import Layout, Record, find_layout, heading_score
from league.sheets.lines import describe_night, split_chips, split_place
from league.sheets.workbooks import MAX_ROWS, too_long
from league.spelling import fold, split_contacts, tidy

_PERSON = [Column.IGNORED, Column.NAME, Column.NICKNAME, Column.EMAIL, Column.PHONE]
ROSTER = [*_PERSON, Column.CHIPS, Column.ID]
POINTS = [*_PERSON, Column.POINTS, Column.PLAYED]
NIGHTS = [*_PERSON, Column.DATE, Column.PLACE, Column.GAME, Column.TITLE, Column.BUY_IN, Column.CHIPS_WON]
LIST_MARK = re.compile(r"^(\d{1,5}[.)]\s*|[•·▪]\s*|[-–—*]\s+)(?=[^\W\d])")
T = TypeVar("T")
Knows = Callable[[str], object]
"""Whether a name is a member's. Such a name is taken however odd it looks."""


class Choices(NamedTuple):
    """What the organiser has said. Whatever is left empty is worked out."""

    sheet: int | None = None
    encoding: str = ""
    decimal_mark: str = ""
    date_order: str = ""
    columns: Sequence[str] = ()


AS_FOUND = Choices()


class Problem(NamedTuple):
    row: int
    message: str


class ColumnView(NamedTuple):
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


def _nobody(name: str) -> bool:
    return False


class Reading(Generic[T]):
    """One sheet of a file: how it is laid out, and what was read from it."""

    def __init__(self, data: bytes, wanted: Sequence[Column], choices: Choices, knows: Knows) -> None:
        self.wanted, self.choices, self.knows = wanted, choices, knows
        score = partial(heading_score, wanted=wanted)
        self.sheets = read_sheets(data, score, choices.encoding)
        self.sheet = max(
            self.sheets, key=lambda sheet: max(score(row.cells) for row in sheet.rows[:SPARE_ROWS])
        )
        if choices.sheet is not None and 0 <= choices.sheet < len(self.sheets):
            self.sheet = self.sheets[choices.sheet]
        self.layout: Layout = find_layout(self.sheet, wanted)
        if len(choices.columns) == len(self.layout.columns) and set(choices.columns) <= set(wanted):
            self.layout.columns[:] = choices.columns
        self.records: list[T] = []
        self.problems: list[Problem] = []
        self.skipped = list(self.layout.above)
        self._unfit: Counter[Column] = Counter()

    @property
    def passed_over(self) -> list[int]:
        """The numbers of the rows that were taken for titles, totals or remarks."""
        return sorted({row.number for row in self.skipped})

    @property
    def meanings(self) -> list[tuple[str, str]]:
        return [(column.value, str(column.label)) for column in self.wanted]

    @property
    def columns(self) -> list[ColumnView]:
        return [
            ColumnView(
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
            notes.append(
                _("There are no headings, so the columns are read as: %(columns)s.") % {"columns": held}
            )
        elif ignored := [view.title for view in columns if view.held == Column.IGNORED and view.samples]:
            notes.append(_("Columns that are not imported: %(columns)s.") % {"columns": ", ".join(ignored)})
        if rows := sorted(self.skipped):
            listed = [f"{row.number} ({' '.join(row.filled)[:40]})" for row in rows[:8]]
            listed += [str(row.number) for row in rows[8:100]] + ["…"] * (len(rows) > 100)
            notes.append(
                _("Rows taken for titles, totals or remarks: %(rows)s.") % {"rows": ", ".join(listed)}
            )
        return notes

    def has(self, *needed: Column) -> bool:
        """Whether the layout gives all these. If it does not, that is the sheet's one problem."""
        groups = self.layout.groups() if Column.PLACE in self.wanted else []
        held = [*self.layout.columns, *(column for said, _group in groups for column in said)]
        for column in needed:
            if column not in held and not (column == Column.NAME and Column.NICKNAME in held):
                return self.lacks(column)
        for column in self.wanted[2:] if not groups else ():
            if held.count(column) > 1:
                message = _("Only one column can be “%(column)s”. Choose which.")
                return self.fail(message % {"column": column.label})
        return True

    def lacks(self, column: Column) -> bool:
        message = _(
            "The layout of this sheet cannot be read: “%(column)s” was not found. "
            "Give it a column with that heading, or say in the preview what each column holds."
        )
        return self.fail(message % {"column": column.label})

    def fail(self, message: str, row: Row | None = None) -> bool:
        self.records, self.problems = (
            [],
            [Problem((row or [*self.layout.headings, *self.sheet.rows][0]).number, message)],
        )
        return False

    def data_rows(self, rows: Iterable[Row]) -> list[Row]:
        """Without totals, remarks and the headings again, which go to `skipped`."""
        kept: list[Row] = []
        for row in rows:
            (kept if self._is_data(row) else self.skipped).append(row)
        while len(kept) > 2 and self._sums_up(kept[-1], kept[:-1]) and len(self.skipped) < MAX_ROWS:
            self.skipped.append(kept.pop())
        if len(kept) > MAX_ROWS:
            raise too_long()
        return kept

    def _is_data(self, row: Row) -> bool:
        record, filled = self.layout.record(row), row.filled
        name = record.get(Column.NAME, "")
        contacts = any(re.search(r"[\d@]", record.get(held, "")) for held in (*_PERSON[3:], Column.ID))
        if name and contacts:
            return True
        if (
            not record
            or is_totals(filled)
            or any(filled == heading.filled for heading in self.layout.headings)
        ):
            return False
        if is_label(name):
            return " " not in name and bool(self.knows(name))
        is_footnote = name.startswith("* ") and len(filled) == 1 < len(self.layout.columns)
        return not (is_footnote or (is_remark(filled) and not (contacts or self.knows(name))))

    def _sums_up(self, last: Row, above: list[Row]) -> bool:
        """Whether the last row adds up the columns or counts a grid's players, whatever it calls itself."""
        summed = (Column.CHIPS, Column.POINTS, Column.PLACE)
        columns = [i for i, held in enumerate(self.layout.columns) if held in summed and last.cell(i)]
        record = self.layout.record(last)
        if not columns or (len(columns) < 2 and record.keys() & _PERSON):
            return False
        with suppress(Refused):
            for index in columns:
                cells = [cell for row in (*above, last) if not values.is_blank(cell := row.cell(index))]
                mark = values.find_decimal_mark(cells, whole=True, separator=self.sheet.separator)
                *numbers, total = [n for cell in cells if (n := values.read_number(cell, mark))] or [
                    Decimal(-1)
                ]
                is_count = bool(numbers) and total == len(numbers) == max(numbers)
                if not (is_count or (total == sum(numbers) and (len(numbers) > 2 or len(columns) < 2))):
                    return False
            return True
        return False

    def decimal_mark(self, column: Column, records: Iterable[Record]) -> str:
        cells, separator = (record.get(column, "") for record in records), self.sheet.separator
        found = values.find_decimal_mark(cells, whole=column != Column.POINTS, separator=separator)
        return self.choices.decimal_mark or found

    @contextmanager
    def reporting(self, row: Row) -> Iterator[None]:
        """A refusal inside becomes the row's problem."""
        try:
            yield
        except Refused as refusal:
            self.problems.append(Problem(row.number, refusal.message))
            if unfit := {"not_name": Column.NAME, "not_place": Column.PLACE}.get(refusal.code):
                self._unfit[unfit] += 1

    def person(self, row: Row, record: Record) -> Person:
        width = max((len(heading.cells) for heading in self.layout.headings), default=len(row.cells))
        if self.sheet.separator == "," and any(row.cells[width:]):
            raise Refused(
                _("There are more cells than headings. Put quotation marks round a value with a comma.")
            )
        is_roster = self.wanted == ROSTER
        will_do = not (is_roster and Column.NAME in self.layout.columns)
        return read_person(record, self.knows, check_contacts=is_roster, nickname_will_do=will_do)

    def finish(self, count: int, if_empty: str) -> "Reading[T]":
        """Where most of the `count` entries have no name or no place, it is the layout that is at fault."""
        for column, unfit in self._unfit.items():
            if unfit > max(2, count / 2):
                self.lacks(column)
        if not (self.records or self.problems):
            self.fail(if_empty)
        self.problems = sorted(set(self.problems))
        return self


def read_person(
    record: Record, knows: Knows, *, check_contacts: bool = False, nickname_will_do: bool = False
) -> Person:
    """An address or a phone number is taken for one in whichever of a person's cells it stands."""
    name, nickname, email, phone, exported_id = (record.get(held, "") for held in (*_PERSON[1:], Column.ID))
    found = [split_contacts(cell) for cell in (email, phone, nickname, name)]
    email = "" if found[0][2] and not found[0][0] else email
    phone = "" if found[1][1] and not found[1][0] else phone
    email, phone = (
        next((parts[index] for parts in found if parts[index]), cell) if values.is_blank(cell) else cell
        for index, cell in ((1, email), (2, phone))
    )
    nickname = "" if re.fullmatch(r"[-–—]*|#?N/A|n/a|NULL|нет", nickname) else found[2][0]
    # What an export holds was typed on purpose, however odd it looks.
    if exported_id and name:
        return Person(name, nickname, email, phone, exported_id)
    if not name and nickname_will_do:
        name, nickname = nickname, ""
    elif not knows(name):
        name = LIST_MARK.sub("", found[3][0]).rstrip(",; ")
    for text in (name, nickname):
        if "\ufffd" in text or "???" in text:
            message = _("The letters of “%(value)s” were lost. Save the original as XLSX or as CSV UTF-8.")
            raise values.refusal(message, text)
    if not name.strip("-–— "):
        raise Refused(_("There is no name. Type it, or delete the row."), "not_name")
    is_mixed = ("@" in name[1:] and "." in name) or (any(found[3][1:]) and re.search(r"\d", name))
    if (is_mixed or _is_no_name(name, has_contacts=bool(email or phone))) and not knows(name):
        message = _("“%(value)s” is not just a name. Give each detail a column of its own.")
        message = message if is_mixed else _("“%(value)s” is not a name. Type the name, or delete the row.")
        raise values.refusal(message, record.get(Column.NAME, name), "not_name")
    if values.FORMULA_ERROR.fullmatch(nickname):
        raise values.refusal(_("“%(value)s” is not a name. Type the name, or delete the row."), nickname)
    if check_contacts:
        email, phone = values.read_email(email), values.read_phone(phone)
    return Person(name, nickname, email, phone)


def _is_no_name(name: str, *, has_contacts: bool) -> bool:
    is_value = values.is_number(name) or values.is_date(name) or values.FORMULA_ERROR.fullmatch(name)
    is_words = is_label(name) or is_prose(name) or PLACEHOLDER.fullmatch(fold(name))
    return bool(
        is_value or values.NOTHING.fullmatch(name) or "://" in name or (is_words and not has_contacts)
    )


def read_roster(data: bytes, choices: Choices = AS_FOUND, *, knows: Knows = _nobody) -> Reading[MemberRow]:
    reading = Reading[MemberRow](data, ROSTER, choices, knows)
    if not reading.has(Column.NAME):
        return reading
    rows = {row: reading.layout.record(row) for row in reading.data_rows(reading.layout.body)}
    mark = reading.decimal_mark(Column.CHIPS, rows.values())
    for row, record in rows.items():
        with reading.reporting(row):
            person = reading.person(row, record)
            reading.records.append(
                MemberRow(row.number, person, values.read_chips(record.get(Column.CHIPS, ""), mark))
            )
    return reading.finish(len(rows), _("There are no players under the headings. Add a row for each."))


def read_points(data: bytes, choices: Choices = AS_FOUND, *, knows: Knows = _nobody) -> Reading[PointsRow]:
    reading = Reading[PointsRow](data, POINTS, choices, knows)
    if not reading.has(Column.NAME, Column.POINTS):
        return reading
    rows = {row: reading.layout.record(row) for row in reading.data_rows(reading.layout.body)}
    mark = reading.decimal_mark(Column.POINTS, rows.values())
    for row, record in rows.items():
        if not record.get(Column.POINTS, "").strip("-–— "):
            reading.skipped.append(row)
            continue
        with reading.reporting(row):
            person, played = reading.person(row, record), values.read_whole(record.get(Column.PLAYED, ""))
            reading.records.append(
                PointsRow(row.number, person, values.read_number(record[Column.POINTS], mark), played)
            )
    return reading.finish(len(rows), _("There are no results under the headings."))


def read_nights(
    data: bytes, game: str, choices: Choices = AS_FOUND, *, knows: Knows = _nobody
) -> Reading[NightRows]:
    """`game` is for rows that name none. The nights are in the order of their dates."""
    reading = Reading[NightRows](data, NIGHTS, choices, knows)
    results = (
        list(islice(_dated_results(reading), MAX_ROWS + 1)) if reading.has(Column.NAME, Column.PLACE) else []
    )
    if len(results) > MAX_ROWS:
        raise Refused(_("This sheet has more than 20,000 results. Split it into smaller files."))
    records = [record for _row, record in results]
    if records and not any(Column.DATE in record for record in records):
        reading.lacks(Column.DATE)
    if reading.problems:
        return reading
    written = [
        tuple(record.get(held, "") for held in (Column.DATE, Column.GAME, Column.TITLE)) for record in records
    ]
    order = choices.date_order or values.find_date_order(day for day, _game, _title in written)
    marks = {column: reading.decimal_mark(column, records) for column in (Column.BUY_IN, Column.CHIPS_WON)}
    nights: dict[tuple[date, str, str], NightRows] = {}
    night_of: dict[tuple[str, ...], NightRows | None] = {}
    for (row, _record), (day, named, title) in zip(results, written, strict=True):
        if (day, named, title) not in night_of:
            night_of[day, named, title] = None
            with reading.reporting(row):
                if not day:
                    raise Refused(_("There is no date. Type it, or delete the row."))
                night = NightRows(
                    values.read_date(day, order), values.read_game(named) if named else game, title
                )
                night_of[day, named, title] = nights.setdefault((night.day, night.game, fold(title)), night)
    times = Counter(written)
    for index, (row, record) in enumerate(results):
        if (found := night_of[written[index]]) is None:
            # A slip in one row: it belongs to the night above or to the one below.
            for near in written[max(index - 1, 0) : index + 2] if times[written[index]] == 1 else ():
                if neighbour := night_of[near]:
                    neighbour.spoiled = True
            continue
        was_spoiled, found.spoiled = found.spoiled, True
        with reading.reporting(row):
            person, place = reading.person(row, record), values.read_place(record.get(Column.PLACE, ""))
            won = values.read_whole(
                record.get(Column.CHIPS_WON, ""), marks[Column.CHIPS_WON], least=-values.MAX_WHOLE
            )
            if found.buy_in is None:
                found.buy_in = values.read_whole(record.get(Column.BUY_IN, ""), marks[Column.BUY_IN])
            found.results.append(ResultRow(row.number, person, place, won))
            found.spoiled = was_spoiled
    reading.records = sorted(nights.values(), key=lambda night: night.day)
    return reading.finish(len(results), _("There are no results under the headings."))


def _dated_results(reading: Reading[NightRows]) -> Iterator[tuple[Row, Record]]:
    """A date, game or title that is written once holds for the rows under it."""
    layout, describe = reading.layout, cache(describe_night)
    dated = [index for said, group in layout.groups() if Column.DATE in said for index in group]
    for row in layout.body:
        if sum(values.is_date(row.cell(index)) for index in dated) > 1:
            reading.fail(_("Another table begins here. Import one table at a time."), row)
            return
    night: Record = {}
    if Column.DATE not in layout.columns:
        titles = [reading.sheet.name, *(", ".join(row.filled) for row in layout.above)]
        night = next(filter(None, map(describe, reversed(titles))), {})
    starts = {} if dated else {row: said for row in layout.body if (said := _night_begun_by(row, layout))}
    rows = reading.data_rows(row for row in layout.body if row not in starts)
    # A pivot table may have each player's nights under their name, instead of each night's players.
    by_player, player = (
        bool(starts) and layout.body[0] not in starts and _ends_in_dates(layout, starts),
        Record(),
    )
    for row, record in layout.results(sorted([*rows, *starts], key=lambda row: row.number)):
        if by_player:
            if row in starts:
                yield row, record | starts[row] | player
            else:
                player = {Column.NAME: record.get(Column.NAME, "")}
            continue
        if row in starts:
            night = starts[row]
            continue
        if (day := record.pop(Column.DATE, "")) and day != night.get(Column.DATE):
            night = describe(day) or {Column.DATE: day}
        night = night | {held: record[held] for held in (Column.GAME, Column.TITLE) if held in record}
        if not night and len(row.filled) == 1:
            reading.skipped.append(row)
        elif record.keys() & {Column.NAME, Column.NICKNAME, Column.PLACE}:
            yield row, record | night
        if dated:
            night = {}


def _ends_in_dates(layout: Layout, starts: dict[Row, Record]) -> bool:
    last = next((row for row in reversed(layout.body) if not is_totals(row.filled)), None)
    return last in starts and len(last.filled) > 1


def _night_begun_by(row: Row, layout: Layout) -> Record:
    """A row that only names a night: a line over its results, or a pivot table's subtotal."""
    record, text = layout.record(row), ", ".join(row.filled)
    if is_totals(row.filled):
        return {}
    if values.is_date(name := record.get(Column.NAME, "")):
        return describe_night(name)
    is_result = Column.DATE in layout.columns or values.place_in(record.get(Column.PLACE, ""))
    return describe_night(text) if len(row.filled) == 1 or values.is_date(text) or not is_result else {}


def read_typed_night(text: str, *, knows: Knows = _nobody) -> list[ResultRow]:
    """One night, a player on each line. If the first line has no place, the order gives the places."""
    lines = [split_chips(line) for line in map(tidy, text.splitlines()) if line]
    numbered = lines and not knows(lines[0][0]) and split_place(lines[0][0])[1]
    results = []
    for number, (line, chips) in enumerate(lines, 1):
        name, place = split_place(line) if numbered else (line, str(number))
        try:
            person, won = (
                read_person({Column.NAME: name}, knows),
                values.read_whole(chips, least=-values.MAX_WHOLE),
            )
            results.append(ResultRow(number, person, values.read_place(place), won or 0))
        except Refused as refusal:
            message = _("Line %(number)s: %(problem)s")
            raise Refused(message % {"number": number, "problem": refusal.message}, refusal.code) from None
    return results
