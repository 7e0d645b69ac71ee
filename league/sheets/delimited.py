"""Splitting text into cells: CSV, TSV, or what was pasted."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from django.utils.translation import gettext as _

from league.refusals import Refused
from league.sheets.decoding import decode
from league.sheets.sheet import SPARE_ROWS, Sheet, collect, not_a_sheet
from league.spelling import tidy

SEPARATORS = "\t;|,"
NO_SEPARATOR = "\x00"
OTHER_FORMATS = re.compile(
    r"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|<svg|\[\s*\{|\{\s*\"|BEGIN:V)", re.I
)
KEPT_AS_TEXT = re.compile(r"""'(?P<marked>'*[-=+@].*|[\d ()-]+)|="(?P<quoted>[^"]*)\"""")
CountHeadings = Callable[[Sequence[str]], int]


def read_text(data: bytes, count_headings: CountHeadings, encoding: str = "") -> Sheet:
    text, encoding = decode(data, encoding)
    if not re.search(r'[^\s,;|"]', text):
        return Sheet([])
    if OTHER_FORMATS.match(text):
        raise not_a_sheet()
    text = re.sub("\r*\n|[\r\x85\u2028\u2029]", "\n", text)
    first_number = 1
    if declared := re.match(r'"?sep=(.)"?[;,\t ]*\n', text, re.I):
        separator, text, first_number = declared[1], text[declared.end() :], 2
    else:
        separator = _find_separator(text, count_headings)
    if separator in '" ':
        raise not_a_sheet()
    try:
        rows = collect(map(_clean, _records(text, separator)), first_number)
    except csv.Error:
        # A quotation mark that is part of a name, or was never closed. Each line then stands alone.
        lines = enumerate(text.split("\n"), first_number)
        rows = collect((_clean(_loose_line(*line, separator)) for line in lines), first_number)
    return Sheet(rows, encoding=encoding, separator=separator.strip(NO_SEPARATOR))


def _records(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _loose_line(number: int, line: str, separator: str) -> list[str]:
    mark = re.escape(separator)
    try:
        return next(_records(re.sub(rf'" +(?={mark}|$)', '"', line), separator), [])
    except csv.Error:
        cells = line.split(separator)
    if any(cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in cells):
        message = _("Row %(row)s opens a quotation mark and does not close it. Remove or close it.")
        raise Refused(message % {"row": number}, "open_quote")
    return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]


def _clean(cells: list[str]) -> list[str]:
    """Tidy each cell, and undo what kept it from being read as a formula."""
    if not any(cells):
        return cells
    cleaned = [cell and tidy(cell) for cell in cells]
    return [
        (kept["marked"] or kept["quoted"] or "") if cell and (kept := KEPT_AS_TEXT.fullmatch(cell)) else cell
        for cell in cleaned
    ]


def _find_separator(text: str, count_headings: CountHeadings) -> str:
    """The one that brings out the most headings; with no headings, the one that splits the most rows."""
    start = text.lstrip("\n")[:100_000]
    samples = {
        separator: list(islice(filter(any, _records(start, separator, strict=False)), SPARE_ROWS))
        for separator in SEPARATORS + NO_SEPARATOR
    }
    headings = {mark: max(map(count_headings, rows), default=0) for mark, rows in samples.items()}
    best = max(SEPARATORS, key=headings.__getitem__)
    if headings[best] > 1:
        return best
    split = {mark: sum(len(row) > 1 for row in rows) for mark, rows in samples.items()}
    best = max(SEPARATORS, key=split.__getitem__)
    if best in "\t;" and split[best]:
        return best
    # Commas also turn up in titles and in “Smith, John”, and bars in nicknames.
    has_one_heading = any(len(row) == 1 and count_headings(row) for row in samples[best][:1])
    has_values = any(re.search(r"@|^[-+\d\s]+$", cell) for row in samples[best][1:] for cell in row[1:])
    if has_values or (2 * split[best] > len(samples[best]) and not has_one_heading):
        return best
    return next((mark for mark in "\t;" if split[mark]), NO_SEPARATOR)
