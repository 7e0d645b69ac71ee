"""Looking inside an XLSX or ODS file before it is read, for what the reader would choke on or hide."""

import io
import re
import zipfile

from django.utils.translation import gettext as _
from openpyxl.utils import column_index_from_string

from league.refusals import Refused
from league.sheets.sheet import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES, too_many_rows, too_wide

MAX_CELLS = 3_000_000
"""A sheet is read into one rectangle, so a single far-off cell in a tiny file could fill the memory."""
XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,3})(\d+)["'][^<>]*(?<!/)>""")
ODS_PART = re.compile(rb"<\w+:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/?)>")
ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")
# The reader gives an empty cell for each of these, which would pass for “no chips”. They become text.
HIDDEN_CELLS = [
    (re.compile(rb' t="e"'), rb' t="str"'),
    (
        re.compile(rb'(<c r="\w+")(?: s="\d+")?(?: t="n")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>'),
        rb'\1 t="str"><v>=\2</v></c>',
    ),
    (re.compile(rb' office:string-value=""(?= calcext:value-type="error")'), b""),
]


def vetted(data: bytes) -> bytes:
    """Refuse a workbook that is past the limits. Otherwise return it, with its broken cells made visible."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            message = _("This workbook unpacks to more than 50 MB. Copy the table to a new file.")
            raise Refused(message, "too_large")
        repacked = io.BytesIO()
        with zipfile.ZipFile(repacked, "w") as copy:
            for part in archive.infolist():
                # A part that is longer than it claims stops at that length, and fails its checksum.
                with archive.open(part) as stream:
                    content = stream.read(part.file_size + 1)
                (_check_ods if part.filename == "content.xml" else _check_xlsx)(content)
                if part.filename.endswith(".xml"):
                    for hidden, shown in HIDDEN_CELLS:
                        content = hidden.sub(shown, content)
                copy.writestr(part.filename, content)
    return repacked.getvalue()


def _check_xlsx(content: bytes) -> None:
    rows, columns = set(), set()
    for cell in XLSX_CELL.finditer(content):
        columns.add(cell[1])
        rows.add(cell[2])
        if len(rows) > 2 * MAX_ROWS:
            raise too_many_rows()
    if rows:
        check_extent(max(map(int, rows)), max(column_index_from_string(name.decode()) for name in columns))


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
                check_extent(row, width)


def check_extent(rows: int, columns: int) -> None:
    if rows > 3 * MAX_ROWS:
        raise too_many_rows()
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise too_wide()
