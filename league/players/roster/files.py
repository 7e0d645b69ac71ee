"""From any file that a club keeps a list in to its cells."""

from pathlib import Path

from django.utils.translation import gettext as _

from league.refusals import Refused
from league.sheets.columns import Vocabulary
from league.sheets.delimited import read_text
from league.sheets.sheet import MAX_BYTES, SPARE_ROWS, Sheet
from league.sheets.workbook import is_workbook, read_workbook

PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*")


def read_file(path: str | Path) -> bytes:
    """A file's bytes, but no more than it takes to see that it is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        message = _("Cannot open %(file)s (%(reason)s). Check its name and folder.")
        raise Refused(message % {"file": path, "reason": error.strerror}, "no_file") from None


def read_sheets(data: bytes, vocabulary: Vocabulary, encoding: str = "") -> list[Sheet]:
    """Every sheet that holds something, and at least one. The vocabulary helps to find the separator."""
    if len(data) > MAX_BYTES:
        raise Refused(_("This file is larger than 5 MB. Copy only the table to a new file."), "too_large")
    if data.startswith(PICTURES) or data[8:12] in (b"WEBP", b"heic", b"avif"):
        raise Refused(_("This is a picture. Choose the spreadsheet itself, or type the list."), "picture")
    sheets = read_workbook(data) if is_workbook(data) else [read_text(data, vocabulary.count, encoding)]
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise Refused(_("This file is empty. Choose the one that holds the list."), "empty")


def likeliest_sheet(sheets: list[Sheet], vocabulary: Vocabulary) -> int:
    """The first of those with the most headings that the vocabulary knows."""
    known = [max(vocabulary.count(row.cells) for row in sheet.rows[:SPARE_ROWS]) for sheet in sheets]
    return known.index(max(known))
