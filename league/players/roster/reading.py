"""What a roster says, row by row."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.players.members import DETAILS, prepare
from league.players.models import Player
from league.players.roster import cells
from league.players.roster.files import likeliest_sheet, read_sheets
from league.players.roster.headings import VOCABULARY, Column
from league.players.roster.layout import Layout, find_layout, is_name_heading
from league.refusals import Refused
from league.sheets.columns import is_remark, is_totals
from league.sheets.numbers import find_decimal_mark
from league.sheets.sheet import MAX_ROWS, Row, Sheet, too_many_rows


class Choices(NamedTuple):
    """What the organiser may say instead of what the reader would find."""

    sheet: int | None = None
    encoding: str = ""
    decimal_mark: str = ""
    columns: Sequence[str] = ()


AS_FOUND = Choices()


class Problem(NamedTuple):
    row: int
    message: str


class Line(NamedTuple):
    row: int
    details: Player
    """Not saved: only what the row says."""
    chips: int
    exported_id: str


@dataclass
class Roster:
    sheets: list[Sheet]
    sheet: Sheet
    layout: Layout
    lines: list[Line] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    passed_over: list[Row] = field(default_factory=list)
    """Titles, totals and remarks."""

    def cell(self, row: Row, column: Column) -> str:
        found = [row.cell(index) for index, held in enumerate(self.layout.columns) if held == column]
        return found[0] if len(found) == 1 else " ".join(filter(None, found))


def read_roster(data: bytes, choices: Choices = AS_FOUND) -> Roster:
    """Refuses a file that cannot be read at all. What is wrong with single rows is in `problems`."""
    sheets = read_sheets(data, VOCABULARY, choices.encoding)
    is_chosen = choices.sheet is not None and 0 <= choices.sheet < len(sheets)
    sheet = sheets[(choices.sheet or 0) if is_chosen else likeliest_sheet(sheets, VOCABULARY)]
    layout = find_layout(sheet.rows)
    if len(choices.columns) == len(layout.columns):
        layout = layout._replace(columns=list(choices.columns))
    roster = Roster(sheets, sheet, layout, passed_over=list(layout.above))
    if trouble := _trouble_with_columns(layout):
        roster.problems.append(Problem((layout.headings or sheet.rows[0]).number, trouble))
        return roster
    rows: list[Row] = []
    for row in layout.body:
        (rows if _is_about_someone(roster, row) else roster.passed_over).append(row)
    if len(rows) > MAX_ROWS:
        raise too_many_rows()
    amounts = [roster.cell(row, Column.CHIPS) for row in rows]
    mark = choices.decimal_mark or find_decimal_mark(amounts, whole=True, separator=sheet.separator)
    for row in rows:
        try:
            roster.lines.append(_read_line(roster, row, mark))
        except Refused as refusal:
            if row is rows[-1] and _is_bare_sum(roster, row, mark):
                roster.passed_over.append(row)
            else:
                roster.problems.append(Problem(row.number, refusal.message))
    if not rows:
        message = _("There are no players under the headings. Add a row for each.")
        roster.problems.append(Problem(sheet.rows[-1].number, message))
    return roster


def _trouble_with_columns(layout: Layout) -> str:
    if Column.NAME not in layout.columns:
        return _("No column holds names. Put the heading “Name” over the one that does.")
    for column in Column:
        if column not in (Column.NAME, Column.IGNORED) and layout.columns.count(column) > 1:
            return _("Only one column can be “%(column)s”. Choose which.") % {"column": column.label}
    return ""


def _is_about_someone(roster: Roster, row: Row) -> bool:
    name, headings = roster.cell(row, Column.NAME), roster.layout.headings
    if headings and (row.filled == headings.filled or _is_second_heading(roster, row, name)):
        return False
    has_contacts = _has_contacts(roster, row)
    if name and has_contacts:
        return True
    if is_totals(row) or (is_remark(row) and not has_contacts):
        return False
    if name.startswith("* ") and len(row.filled) == 1 < len(roster.layout.columns):
        return False
    return any(row.cell(index) for index, held in enumerate(roster.layout.columns) if held != Column.IGNORED)


def _is_second_heading(roster: Roster, row: Row, name: str) -> bool:
    """The headings again in another language, or a row of units, right under the first."""
    if row is not roster.layout.body[0]:
        return False
    if name:
        return is_name_heading(name) and VOCABULARY.count(row.cells) > 1
    return not roster.cell(row, Column.NICKNAME) and not re.search(r"[\d@]", "".join(row.cells))


def _has_contacts(roster: Roster, row: Row) -> bool:
    return any(
        re.search(r"[\d@]", roster.cell(row, held)) for held in (Column.EMAIL, Column.PHONE, Column.ID)
    )


def _is_bare_sum(roster: Roster, row: Row, mark: str) -> bool:
    """A last row with no word in it, only the sum of the chips above."""
    if len(row.filled) == 1 and len(roster.lines) > 1:
        with suppress(Refused):
            total = cells.read_chips(roster.cell(row, Column.CHIPS), mark)
            return total != 0 and total == sum(line.chips for line in roster.lines)
    return False


def _read_line(roster: Roster, row: Row, decimal_mark: str) -> Line:
    headings, separator = roster.layout.headings, roster.sheet.separator
    if headings and separator == "," and any(row.cells[len(headings.cells) :]):
        raise Refused(
            _("There are more cells than headings. Put quotation marks round a value with a comma.")
        )
    name, nickname, email, phone = (roster.cell(row, Column(detail)) for detail in DETAILS)
    exported_id = roster.cell(row, Column.ID)
    # What an export holds was typed on purpose, however odd it looks.
    if not (exported_id and name):
        name = cells.read_name(name, in_bare_list=len(roster.layout.columns) == 1)
        nickname, email, phone = (
            cells.read_nickname(nickname),
            cells.read_email(email),
            cells.read_phone(phone),
        )
    details = prepare(Player(name=name, nickname=nickname, email=email, phone=phone))
    return Line(
        row.number, details, cells.read_chips(roster.cell(row, Column.CHIPS), decimal_mark), exported_id
    )
