"""Reading a sheet into typed rows: what every kind of sheet shares, a roster, and opening points.

Each reader refuses a file that cannot be opened. What is wrong with its layout or its rows is in `problems`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Generic, NamedTuple, Self, TypeVar

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from league.refusals import Refused
from league.sheets import values
from league.sheets.detection import find_layout, heading_score
from league.sheets.files import SPARE_ROWS, Row, read_sheets
from league.sheets.headings import PLACEHOLDER, Column, is_label, is_prose
from league.sheets.layout import Cells, Layout
from league.sheets.workbooks import MAX_ROWS, too_long
from league.spelling import fold, split_contacts

PERSON_COLUMNS = [Column.IGNORED, Column.NAME, Column.NICKNAME, Column.EMAIL, Column.PHONE]
ROSTER_COLUMNS = [*PERSON_COLUMNS, Column.TEAM, Column.CHIPS, Column.ID]
POINTS_COLUMNS = [*PERSON_COLUMNS, Column.POINTS, Column.PLAYED]
LIST_MARK = re.compile(r"^(\d{1,5}[.)]\s*|[•·▪]\s*|[-–—*]\s+)(?=[^\W\d])")
MAX_TEAM_LENGTH = 60
NO_TEAM = re.compile(
    r"[-–—?.\s]*|0|#?n/a|null|none|no|no (team|club)|unattached|independent|individual|tb[adc]"
    r"|нет|без (команды|клуба)|нет (команды|клуба)|лично|личник|б/к"
)
T = TypeVar("T")
IsMemberName = Callable[[str], object]
"""Whether a name is a member's. Such a name is taken however odd it looks."""


class ReadOptions(NamedTuple):
    """The organiser's choices in the preview. Whatever is left empty is detected."""

    sheet: int | None = None
    encoding: str = ""
    decimal_mark: str = ""
    date_order: str = ""
    columns: Sequence[str] = ()
    grid_holds_points: bool = False


DEFAULT_OPTIONS = ReadOptions()


class RowProblem(NamedTuple):
    row: int
    message: str


class ColumnPreview(NamedTuple):
    title: str
    kind: str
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
    team: str = ""


class PointsRow(NamedTuple):
    row: int
    person: Person
    points: Decimal
    played: int | None


def no_members(name: str) -> bool:
    return False


class ParsedSheet(Generic[T]):
    """One sheet of a file: how it is laid out, and what was read from it."""

    def __init__(
        self, data: bytes, wanted: Sequence[Column], options: ReadOptions, knows: IsMemberName
    ) -> None:
        self.wanted, self.options, self.knows = wanted, options, knows
        score = partial(heading_score, wanted=wanted)
        self.sheets = read_sheets(data, score, options.encoding)
        self.sheet = max(self.sheets, key=lambda it: max(score(row.cells) for row in it.rows[:SPARE_ROWS]))
        if options.sheet is not None and 0 <= options.sheet < len(self.sheets):
            self.sheet = self.sheets[options.sheet]
        self.layout: Layout = find_layout(self.sheet, wanted)
        if len(options.columns) == len(self.layout.columns) and set(options.columns) <= set(wanted):
            self.layout.columns[:] = options.columns
        self.records: list[T] = []
        self.problems: list[RowProblem] = []
        self.skipped = list(self.layout.above)
        """Titles, totals and remarks."""
        self.is_ambiguous_grid = False
        """It is a grid of results whose numbers could be either places or points."""
        self._codes: Counter[str] = Counter()

    @property
    def column_choices(self) -> list[tuple[str, str]]:
        labels = {column.value: str(column.label) for column in self.wanted}
        if self.is_ambiguous_grid and self.options.grid_holds_points:
            labels[Column.PLACE.value] = str(Column.POINTS.label)
        return list(labels.items())

    @property
    def columns(self) -> list[ColumnPreview]:
        return [
            ColumnPreview(
                title[:60] or get_column_letter(index + 1),
                str(kind),
                list(islice((row.cell(index)[:40] for row in self.layout.body if row.cell(index)), 3)),
            )
            for index, (title, kind) in enumerate(zip(self.layout.titles, self.layout.columns, strict=True))
        ]

    @property
    def notes(self) -> list[str]:
        """What was assumed or left out, so that nothing is dropped in silence."""
        notes, columns = [], self.columns
        if self.sheet.encoding:
            notes.append(_("Encoding: %(name)s.") % {"name": self.sheet.encoding_label})
        if len(self.sheets) > 1:
            notes.append(_("Only the sheet “%(sheet)s” is read.") % {"sheet": self.sheet.name})
        if not self.layout.headings and len(columns) > 1:
            kinds = ", ".join(f"{view.title} — {Column(view.kind).label}" for view in columns if view.samples)
            message = _("There are no headings, so the columns are read as: %(columns)s.")
            notes.append(message % {"columns": kinds})
        elif ignored := [view.title for view in columns if view.kind == Column.IGNORED and view.samples]:
            notes.append(_("Columns that are not imported: %(columns)s.") % {"columns": ", ".join(ignored)})
        if rows := sorted(self.skipped):
            listed = [f"{row.number} ({' '.join(row.filled)[:40]})" for row in rows[:8]]
            listed += [str(row.number) for row in rows[8:100]] + ["…"] * (len(rows) > 100)
            message = _("Rows taken for titles, totals or remarks: %(rows)s.")
            notes.append(message % {"rows": ", ".join(listed)})
        return notes

    def has_columns(self, *needed: Column) -> bool:
        """Whether the sheet has all these columns. If not, that is reported as its only problem."""
        groups = self.layout.grid_groups() if Column.PLACE in self.wanted else []
        present = [*self.layout.columns, *(column for implied, _group in groups for column in implied)]
        if Column.NICKNAME in present:
            present.append(Column.NAME)
        if missing := [column for column in needed if column not in present]:
            self.fail_missing(missing[0])
        elif not groups and (twice := [column for column in self.wanted[2:] if present.count(column) > 1]):
            self.fail(_("Only one column can be “%(column)s”. Choose which.") % {"column": twice[0].label})
        return not self.problems

    def fail_missing(self, column: Column) -> None:
        message = _(
            "The layout of this sheet cannot be read: “%(column)s” was not found. "
            "Give it a column with that heading, or say in the preview what each column holds."
        )
        self.fail(message % {"column": column.label})

    def fail(self, message: str, row: Row | None = None) -> None:
        row = row or (self.layout.headings or self.sheet.rows)[0]
        self.records, self.problems = [], [RowProblem(row.number, message)]

    def data_rows(self, rows: Iterable[Row]) -> list[Row]:
        """The rows that are entries. Totals, remarks and repeated headings go to `skipped`."""
        kept: list[Row] = []
        for row in rows:
            (kept if self.layout.is_data(row, self.knows) else self.skipped).append(row)
        if len(kept) > MAX_ROWS:
            raise too_long()
        for _row in kept[2:5]:
            if self.layout.ends_with_totals(kept):
                self.skipped.append(kept.pop())
        return kept

    def decimal_mark(self, column: Column, records: Iterable[Cells]) -> str:
        cells, whole = (record.get(column, "") for record in records), column != Column.POINTS
        return self.options.decimal_mark or values.find_decimal_mark(cells, whole, self.sheet.separator)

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
    def collecting_problems(self, row: Row) -> Iterator[None]:
        """A refusal inside becomes the row's problem."""
        try:
            yield
        except Refused as refusal:
            self.problems.append(RowProblem(row.number, refusal.message))
            self._codes[refusal.code] += 1

    def finish(self, count: int, if_empty: str) -> Self:
        """Sum up the problems. If most of the `count` entries lack a name or a place, blame the layout."""
        for code, column in (("not_place", Column.PLACE), ("not_name", Column.NAME)):
            if self._codes[code] > max(2, count / 2):
                self.fail_missing(column)
        if not (self.records or self.problems):
            self.fail(if_empty)
        self.problems = sorted(set(self.problems))
        return self


def read_person(record: Cells, knows: IsMemberName) -> Person:
    """Read a person's details. An e-mail or a phone is recognised in any of their cells."""
    name, nickname, email, phone, exported_id = (
        record.get(kind, "") for kind in (*PERSON_COLUMNS[1:], Column.ID)
    )
    rests, emails, phones = zip(*map(split_contacts, (email, phone, nickname, name)), strict=True)
    if not rests[0] or values.is_blank(email):
        email = email if emails[0] and not phones[0] else next(filter(None, emails), "")
    if not rests[1] or values.is_blank(phone):
        phone = phone if phones[1] and not emails[1] else next(filter(None, phones), "")
    nickname = "" if re.fullmatch(r"[-–—]*|#?N/A|n/a|NULL|нет", nickname) else rests[2]
    # Trikon's own export is trusted, however odd its cells look.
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


def read_team(cell: str) -> str:
    """The name of a team, or "" for the ways in which people say that there is none."""
    if NO_TEAM.fullmatch(fold(cell)):
        return ""
    if "\ufffd" in cell or "???" in cell:
        message = _("The letters of “%(value)s” were lost. Save the original as XLSX or as CSV UTF-8.")
        raise values.cell_error(message, cell)
    if len(cell) > MAX_TEAM_LENGTH or values.FORMULA_ERROR.fullmatch(cell) or any(split_contacts(cell)[1:]):
        message = _("“%(value)s” is not the name of a team. Type one of up to 60 letters, or leave it empty.")
        raise values.cell_error(message, cell)
    return cell


def read_roster(
    data: bytes, options: ReadOptions = DEFAULT_OPTIONS, *, knows: IsMemberName = no_members
) -> ParsedSheet[MemberRow]:
    parsed = ParsedSheet[MemberRow](data, ROSTER_COLUMNS, options, knows)
    rows = parsed.data_rows(parsed.layout.body) if parsed.has_columns(Column.NAME) else []
    records = [parsed.layout.record(row) for row in rows]
    mark = parsed.decimal_mark(Column.CHIPS, records)
    for row, record in zip(rows, records, strict=True):
        with parsed.collecting_problems(row):
            person = parsed.person(row, record)
            if not person.exported_id:
                person = person._replace(
                    email=values.read_email(person.email), phone=values.read_phone(person.phone)
                )
            chips = values.read_chips(record.get(Column.CHIPS, ""), mark)
            team = read_team(record.get(Column.TEAM, ""))
            parsed.records.append(MemberRow(row.number, person, chips, team))
    if parsed.layout.body and not (rows or parsed.problems):
        parsed.fail_missing(Column.NAME)
    return parsed.finish(len(rows), _("There are no players under the headings. Add a row for each."))


def read_points(
    data: bytes, options: ReadOptions = DEFAULT_OPTIONS, *, knows: IsMemberName = no_members
) -> ParsedSheet[PointsRow]:
    parsed = ParsedSheet[PointsRow](data, POINTS_COLUMNS, options, knows)
    rows = parsed.data_rows(parsed.layout.body) if parsed.has_columns(Column.NAME, Column.POINTS) else []
    records = [parsed.layout.record(row) for row in rows]
    mark = parsed.decimal_mark(Column.POINTS, records)
    for row, record in zip(rows, records, strict=True):
        if not (points := record.get(Column.POINTS, "")).strip("-–— "):
            parsed.skipped.append(row)
            continue
        with parsed.collecting_problems(row):
            person, played = parsed.person(row, record), values.read_whole(record.get(Column.PLAYED, ""))
            parsed.records.append(PointsRow(row.number, person, values.read_number(points, mark), played))
    return parsed.finish(len(rows), _("There are no results under the headings."))
