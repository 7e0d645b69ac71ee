"""Reading XLSX, XLS and ODS, within limits that are checked before a sheet is loaded."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time

import xlrd
from django.utils.translation import gettext as _
from openpyxl.utils import column_index_from_string
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from league.refusals import Refused
from league.sheets.values import StoredNumber
from league.spelling import tidy

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_ROWS = 20_000
MAX_COLUMNS = 256
MAX_CELLS = 3_000_000
"""A sheet is read into one rectangle, so a single far-off cell in a tiny file could fill the memory."""
XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,3})(\d+)["'][^<>]*(?<!/)>""")
ODS_PART = re.compile(rb"<\w+:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/?)>")
ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")
UNCALCULATED_FORMULA = rb'(<c r="\w+")(?: s="\d+")?(?: t="n")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?(?=</c>)'
# Calamine gives an empty cell for an error or an uncalculated formula, which would be read as “no chips”.
ERRORS_AS_TEXT = {
    rb' t="e"': rb' t="str"',
    UNCALCULATED_FORMULA: rb'\1 t="str"><v>=\2</v>',
    rb' office:string-value=""(?= calcext:value-type="error")': b"",
}
NamedLines = tuple[str, list[list[str]]]


def too_long() -> Refused:
    return Refused(_("This file has more than 20,000 rows. Split it into smaller files."), "too_many_rows")


def too_wide() -> Refused:
    return Refused(_("This sheet has cells far outside its table. Copy the table to a new file."), "too_wide")


def read_workbook(data: bytes) -> Iterator[NamedLines]:
    """The sheets that are not hidden."""
    try:
        yield from _read_zipped(data) if data.startswith(ZIP) else _read_xls(data)
    except (Refused, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in Calamine's Rust is not an `Exception`.
        message = _(
            "This file is damaged, has a password, or is not a spreadsheet. "
            "Open it and save the table as XLSX or CSV."
        )
        raise Refused(message, "bad_workbook") from error


def _read_zipped(data: bytes) -> Iterator[NamedLines]:
    book = CalamineWorkbook.from_filelike(_repack(data))
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name)
            _check_extent(*(last + 1 for last in sheet.end or (0, 0)))
            yield about.name, [list(map(_text, line)) for line in sheet.to_python(skip_empty_area=False)]


def _read_xls(data: bytes) -> Iterator[NamedLines]:
    """By xlrd, since Calamine cannot show the errors in an XLS file."""

    def text(cell: xlrd.sheet.Cell) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _text(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        return _text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    with xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), on_demand=True, ragged_rows=True
    ) as book:
        for sheet in book:
            if not sheet.visibility:
                _check_extent(sheet.nrows, sheet.ncols)
                yield sheet.name, [list(map(text, line)) for line in sheet.get_rows()]


def _text(value: object) -> str:
    if isinstance(value, str):
        return value and tidy(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        # Spreadsheets show 15 digits, which hides the rounding errors of sums.
        return StoredNumber(f"{value:.15g}")
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _repack(data: bytes) -> io.BytesIO:
    """Refuse a workbook that is past the limits. Otherwise return it, with its errors made into text."""
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(repacked, "w") as copy:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            message = _("This workbook unpacks to more than 50 MB. Copy the table to a new file.")
            raise Refused(message, "too_large")
        for part in archive.infolist():
            # A part that is longer than it claims stops at that length, and fails its checksum.
            with archive.open(part) as stream:
                content = stream.read(part.file_size + 1)
            (_check_ods if part.filename == "content.xml" else _check_xlsx)(content)
            for hidden, shown in ERRORS_AS_TEXT.items() if part.filename.endswith(".xml") else ():
                content = re.sub(hidden, shown, content)
            copy.writestr(part.filename, content)
    repacked.seek(0)
    return repacked


def _check_xlsx(content: bytes) -> None:
    rows, columns = set(), set()
    for cell in XLSX_CELL.finditer(content):
        columns.add(cell[1])
        rows.add(cell[2])
        if len(rows) > 2 * MAX_ROWS:
            raise too_long()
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
        raise too_long()
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise too_wide()
