"""A sheet of cells, and the limits on one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.refusals import Refused

MAX_BYTES = 5 * 2**20
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_ROWS = 20_000
MAX_COLUMNS = 256
SPARE_ROWS = 50
"""Room for a title, headings and totals, which do not count towards `MAX_ROWS`."""


class Figure(str):
    """A number that a workbook stored as one, so that its point is surely a decimal point."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Sheet(NamedTuple):
    rows: list[Row]
    """Empty rows are left out."""
    name: str = ""
    encoding: str = ""
    separator: str = ""


def too_many_rows() -> Refused:
    return Refused(_("This file has more than 20,000 rows. Split it into smaller files."), "too_many_rows")


def too_wide() -> Refused:
    message = _("This sheet has cells far outside its table. Copy the table to a new file.")
    return Refused(message, "too_wide")


def not_a_sheet() -> Refused:
    message = _("This file is not a table or a list. Choose a CSV, TSV, XLSX, XLS, ODS or text file.")
    return Refused(message, "not_a_sheet")


def collect(lines: Iterable[Sequence[str]], first_number: int = 1) -> list[Row]:
    """Number the rows, drop the empty ones, and stop at the limits."""
    rows = []
    for number, cells in enumerate(lines, first_number):
        if any(cells):
            if any(cells[MAX_COLUMNS:]):
                raise too_wide()
            rows.append(Row(number, tuple(cells[:MAX_COLUMNS])))
            if len(rows) > MAX_ROWS + SPARE_ROWS:
                raise too_many_rows()
    return rows
