"""Reading a text file or a workbook into rows of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chardet
from django.utils.translation import gettext as _

from league.refusals import Refused
from league.sheets.workbooks import MAX_COLUMNS, MAX_ROWS, OLD_OFFICE, ZIP, read_workbook, too_long, too_wide
from league.spelling import tidy

MAX_BYTES = 5 * 2**20
SPARE_ROWS = 50
"""Room for a title, headings and totals, which do not count towards `MAX_ROWS`."""
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1251": "Windows-1251",
    "cp1252": "Windows-1252",
    "koi8-u": "KOI8",
    "cp866": "DOS 866",
    "mac-cyrillic": "Mac Cyrillic",
    "iso8859-5": "ISO 8859-5",
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp1250": "Windows-1250",
}
# Windows-1250 is only for choosing: the detector would take short Western lists for it.
DETECTABLE_ENCODINGS = [
    *(name for name in ENCODINGS if name != "cp1250"),
    "ascii",
    "utf-8-sig",
    "utf-16",
    "utf-32",
]
IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*")
OTHER_FORMATS = re.compile(
    r'\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|<svg|\[\s*\{|\{\s*"|BEGIN:V)', re.I
)
SEPARATORS, NO_SEPARATOR = "\t;|,", "\x00"
MAILBOX = r'(?:"([^"\n]*+)" *+|([^<>";@\t\n]*+))<([^<>\s@]++@[^<>\s]++)>[\s,;]*+'
ESCAPED_CELL = re.compile(r"""'('*[-=+@].*|[\d ()-]+)|="([^"]*)\"""")
CountHeadings = Callable[[Sequence[str]], int]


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

    @property
    def encoding_label(self) -> str:
        name = self.encoding.removesuffix("-sig")
        return ENCODINGS.get(name, name.upper())


def read_file(path: str | Path) -> bytes:
    """A file's bytes, but no more than it takes to see that it is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        message = _("Cannot open %(file)s (%(reason)s). Check its name and folder.")
        raise Refused(message % {"file": path, "reason": error.strerror}, "no_file") from None


def read_sheets(data: bytes, count_headings: CountHeadings, encoding: str = "") -> list[Sheet]:
    """The sheets that are not empty, at least one. `count_headings` helps to find a CSV's separator."""
    if len(data) > MAX_BYTES:
        raise Refused(_("This file is larger than 5 MB. Copy only the table to a new file."), "too_large")
    if data.startswith(IMAGE_SIGNATURES) or data[8:12] in (b"WEBP", b"heic", b"avif"):
        raise Refused(_("This is a picture. Choose the spreadsheet itself, or type the list."), "picture")
    if data.startswith((ZIP, OLD_OFFICE)):
        sheets = [Sheet(_rows(lines), name) for name, lines in read_workbook(data)]
    else:
        sheets = [_read_text(data, count_headings, encoding)]
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise Refused(_("This file is empty. Choose the one that holds the list."), "empty")


def _rows(lines: Iterable[Sequence[str]], first_number: int = 1) -> list[Row]:
    rows = []
    for number, cells in enumerate(lines, first_number):
        if any(cells):
            if any(cells[MAX_COLUMNS:]):
                raise too_wide()
            rows.append(Row(number, tuple(cells[:MAX_COLUMNS])))
            if len(rows) > MAX_ROWS + SPARE_ROWS:
                raise too_long()
    return rows


def _read_text(data: bytes, count_headings: CountHeadings, chosen: str) -> Sheet:
    encoding = (
        chosen
        or chardet.detect(
            data, max_bytes=MAX_BYTES, include_encodings=DETECTABLE_ENCODINGS, compat_names=False
        )["encoding"]
    )
    text = data.decode(encoding or "utf-8", "replace").replace("\ufeff", "")
    text = re.sub("\r*+\n|\r++|[\x85\u2028\u2029]", "\n", text)
    declared = re.match(r'"?sep=([^"\s]|\t)"?[;,\t ]*\n', text, re.I)
    if not encoding or OTHER_FORMATS.match(text):
        message = _("This file is not a table or a list. Choose a CSV, TSV, XLSX, XLS, ODS or text file.")
        raise Refused(message, "not_a_sheet")
    if not re.search(r'[^\s,;|"]', text):
        return Sheet([])
    if re.fullmatch(rf"\s*+(?:{MAILBOX})+", text):
        people = (
            _clean([found[1] or found[2] or "", found[3]]) for found in re.finditer(MAILBOX, text.lstrip())
        )
        return Sheet(_rows(people), encoding=encoding)
    separator = declared[1] if declared else _find_separator(text, count_headings)
    text, first = (text[declared.end() :], 2) if declared else (text, 1)
    try:
        rows = _rows(map(_clean, _split(text, separator)), first)
    except csv.Error:
        # A quotation mark that is part of a name, or was never closed. Each line then stands alone.
        lines = enumerate(text.split("\n"), first)
        rows = _rows((_clean(_split_loosely(*line, separator)) for line in lines), first)
    return Sheet(rows, encoding=encoding, separator=separator.strip(NO_SEPARATOR))


def _split(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _split_loosely(number: int, line: str, separator: str) -> list[str]:
    try:
        return next(_split(re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line), separator), [])
    except csv.Error:
        cells = line.split(separator)
    if any(cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in cells):
        message = _("Row %(row)s opens a quotation mark and does not close it. Remove or close it.")
        raise Refused(message % {"row": number}, "open_quote")
    return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]


def _clean(cells: list[str]) -> list[str]:
    """Tidy each cell, and remove the escaping that keeps a spreadsheet from reading it as a formula."""
    tidied = (cell and tidy(cell) for cell in cells)
    return [
        kept[1] or kept[2] if cell and (kept := ESCAPED_CELL.fullmatch(cell)) else cell for cell in tidied
    ]


def _find_separator(text: str, count_headings: CountHeadings) -> str:
    """The separator that gives the most known headings or, with no headings, splits the most rows."""
    start = text.lstrip("\n")[:100_000]
    samples = {mark: list(islice(filter(any, _split(start, mark, False)), SPARE_ROWS)) for mark in SEPARATORS}
    headings = {mark: max(map(count_headings, rows), default=0) for mark, rows in samples.items()}
    best = max(SEPARATORS, key=headings.__getitem__)
    if headings[best] > 1:
        return best
    split = {mark: sum(len(row) > 1 for row in rows) for mark, rows in samples.items()}
    best = max(SEPARATORS, key=split.__getitem__)
    # Commas also turn up in titles and in “Smith, John”, and bars in nicknames.
    has_one_heading = any(len(row) == 1 and count_headings(row) for row in samples[best][:1])
    has_values = any(re.search(r"@|^[-+\d\s]+$", cell) for row in samples[best][1:] for cell in row[1:])
    if best in ",|" and (has_values or (2 * split[best] > len(samples[best]) and not has_one_heading)):
        return best
    return max("\t;", key=split.__getitem__) if split["\t"] or split[";"] else NO_SEPARATOR
