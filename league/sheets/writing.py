"""Exports that open properly in Russian Excel, and in which text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

from django.http import Http404, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

Rows = Iterable[Sequence[object]]
"""Numbers and dates stay what they are, None is an empty cell, and anything else is written as text."""
Plain = str | int | float | Decimal | date | None
FORMULA = re.compile(r"\s*'*[-=+@]|[\t\r]")


def _plain(value: object) -> Plain:
    if isinstance(value, datetime):
        local = timezone.localtime(value) if timezone.is_aware(value) else value
        return local.replace(tzinfo=None, microsecond=0)
    if value is None or isinstance(value, int | float | Decimal | date):
        return value
    return ILLEGAL_CHARACTERS_RE.sub("", str(value))


def _csv_cell(value: object) -> object:
    plain = _plain(value)
    if isinstance(plain, str):
        return f"'{plain}" if FORMULA.match(plain) else plain
    # Russian Excel reads 12.5 as the twelfth of May.
    return f"{Decimal(str(plain)):f}".replace(".", ",") if isinstance(plain, float | Decimal) else plain


def write_csv(headings: Sequence[object], rows: Rows) -> bytes:
    """Semicolons and decimal commas. Without the byte order mark Excel would not read it as UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(map(_csv_cell, row) for row in (headings, *rows))
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(headings: Sequence[object], rows: Rows, title: str = "") -> bytes:
    table = [[_plain(value) for value in row] for row in (headings, *rows)]
    book = Workbook(write_only=True)
    # Excel takes 31 UTF-16 units, of which an emoji is two. Half of one is dropped.
    units = re.sub(r"[\\/*?:\[\]'\x00-\x1f]", " ", title).encode("utf-16-le", "ignore")[: 2 * 31]
    sheet = book.create_sheet(units.decode("utf-16-le", "ignore").strip() or None)
    sheet.freeze_panes = "A2"
    for column in range(len(headings)):
        longest = max(len(str(row[column] or "")) for row in table[:500] if column < len(row))
        sheet.column_dimensions[get_column_letter(column + 1)].width = min(60, longest + 3)

    def new_cell(value: Plain) -> Cell:
        cell: Cell = WriteOnlyCell(sheet, value)  # type: ignore[arg-type]
        if isinstance(value, str):
            cell.data_type, cell.number_format = "s", "@"
        return cell

    top = list(map(new_cell, table[0]))
    for cell in top:
        cell.font = Font(bold=True)
    sheet.append(top)
    # A cell is written as it is appended, so one can serve wherever its text or date comes again.
    cell_for = lru_cache(maxsize=10_000, typed=True)(new_cell)
    for row in table[1:]:
        sheet.append([cell_for(value) if isinstance(value, str | date) else value for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def sheet_response(name: str, extension: str, headings: Sequence[object], rows: Rows) -> HttpResponse:
    """A download of `name.csv` or `name.xlsx`; any other extension is not found."""
    if extension == "csv":
        response = HttpResponse(write_csv(headings, rows), content_type="text/csv; charset=utf-8")
    elif extension == "xlsx":
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        response = HttpResponse(write_xlsx(headings, rows, name), content_type=kind)
    else:
        raise Http404
    filename = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", f"{name}.{extension}")
    response["Content-Disposition"] = content_disposition_header(True, filename) or "attachment"
    return response
