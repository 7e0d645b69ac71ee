"""Sample rosters. The names are invented."""

import csv
import io
from pathlib import Path

import openpyxl

ROSTERS = Path(__file__).with_name("rosters")
TABLE = list(csv.reader((ROSTERS / "clean.csv").read_text(encoding="utf-8").splitlines()))
THIRTEEN = [(*row[:4], int(row[4])) for row in TABLE[1:]]


def sample(name):
    return (ROSTERS / name).read_bytes()


def workbook(*sheets, cells=None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    for place, value in (cells or {}).items():
        book.active[place] = value
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
