"""Reading XLSX, XLS and ODS."""

import io
import re
import zipfile
from datetime import datetime, time

from django.utils.translation import gettext as _
from openpyxl.utils import column_index_from_string
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from league.players.sheets.sheet import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    Figure,
    Sheet,
    collect,
    too_many_rows,
    too_wide,
)
from league.players.spelling import tidy
from league.refusals import Refused

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_CELLS = 3_000_000
"""A sheet is read into one rectangle, so a single far-off cell in a tiny file could fill the memory."""
XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,3})(\d+)["'][^<>]*(?<!/)>""")
ODS_PART = re.compile(rb"<\w+:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/?)>")
ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_OFFICE))


def read_workbook(data: bytes) -> list[Sheet]:
    """The sheets that are not hidden."""
    try:
        if data.startswith(ZIP):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            _read_sheet(book, about.name)
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
        ]
    except (Refused, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the reader's Rust is not an `Exception`.
        message = _(
            "This file is damaged, has a password, or is not a spreadsheet. "
            "Open it and save the table as XLSX or CSV."
        )
        raise Refused(message, "bad_workbook") from error


def _read_sheet(book: CalamineWorkbook, name: str) -> Sheet:
    sheet = book.get_sheet_by_name(name)
    last_row, last_column = sheet.end or (0, 0)
    _check_extent(last_row + 1, last_column + 1)
    lines = sheet.to_python(skip_empty_area=False)
    return Sheet(collect([_text(value) for value in line] for line in lines), name=name)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value and tidy(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        # Spreadsheets show 15 digits, which hides the dust that sums leave.
        return Figure(f"{value:.15g}")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            message = _("This workbook unpacks to more than 50 MB. Copy the table to a new file.")
            raise Refused(message, "too_large")
        for part in parts:
            # A part that is longer than it claims stops at that length, and fails its checksum.
            with archive.open(part) as stream:
                content = stream.read(part.file_size + 1)
            if part.filename == "content.xml":
                _check_ods(content)
            else:
                _check_xlsx(content)


def _check_xlsx(content: bytes) -> None:
    rows, columns = set(), set()
    for cell in XLSX_CELL.finditer(content):
        columns.add(cell[1])
        rows.add(cell[2])
        if len(rows) > 2 * MAX_ROWS:
            raise too_many_rows()
    if rows:
        _check_extent(max(map(int, rows)), max(column_index_from_string(name.decode()) for name in columns))


def _check_ods(content: bytes) -> None:
    row = column = width = 0
    for part in ODS_PART.finditer(content):
        times = int(repeat[1]) if (repeat := ODS_REPEAT.search(part[2])) else 1
        if part[1] == b"table":
            row = width = 0
        elif part[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in part[2]:
                width = max(width, column)
                _check_extent(row, width)


def _check_extent(rows: int, columns: int) -> None:
    if rows > 3 * MAX_ROWS:
        raise too_many_rows()
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise too_wide()
