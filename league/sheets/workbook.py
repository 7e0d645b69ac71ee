"""Reading XLSX, XLS and ODS."""

import io
from datetime import datetime, time

from django.utils.translation import gettext as _
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from league.refusals import Refused
from league.sheets.archive import check_extent, vetted
from league.sheets.sheet import (
    Figure,
    Sheet,
    collect,
)
from league.spelling import tidy

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_OFFICE))


def read_workbook(data: bytes) -> list[Sheet]:
    """The sheets that are not hidden."""
    try:
        if data.startswith(ZIP):
            data = vetted(data)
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
    check_extent(last_row + 1, last_column + 1)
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
