"""Dates as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from django.utils.translation import gettext as _

from league.refusals import Refused
from league.spelling import fold

DAY_FIRST, MONTH_FIRST = "dmy", "mdy"
MONTHS = (
    "jan|янв",
    "feb|фев",
    "mar|мар",
    "apr|апр",
    "may|ма[йя]",
    "jun|июн",
    "jul|июл",
    "aug|авг",
    "sep|сен",
    "oct|окт",
    "nov|ноя",
    "dec|дек",
)
MONTH = rf"((?:{'|'.join(MONTHS)})[^\W\d]*)"
TRIMMINGS = re.compile(
    r"^'|[t ,]+\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?$|(?<=\d) ?(года|г)\b\.?"
    r"|(?<=\d)(st|nd|rd|th)\b|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?"
    r"|\b(пн|вт|ср|чт|пт|сб|вс|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье)\b\.?"
)
YEAR_FIRST = re.compile(r"(\d{4})[-./](\d\d?)[-./](\d\d?)|(20\d\d)(\d\d)(\d\d)")
YEAR_LAST = re.compile(r"(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)")
DAY_AND_WORD = re.compile(rf"(\d\d?)[-./ ]*{MONTH}[-./, ]*(\d{{4}}|\d\d)")
WORD_AND_DAY = re.compile(rf"{MONTH}[-./ ]*(\d\d?)[-./, ]+(\d{{4}}|\d\d)")
NO_YEAR = re.compile(rf"\d\d?[./]\d\d|\d\d?[-. ]*{MONTH}|{MONTH}[-. ]*\d\d?")
SERIAL = re.compile(r"([345]\d{4})(\.\d+)?")
SERIAL_ZERO = date(1899, 12, 30)


def _bare(cell: str) -> str:
    return TRIMMINGS.sub("", fold(cell[:60])).strip(" ,.():")


def looks_like_date(cell: str) -> bool:
    text = _bare(cell)
    return any(form.fullmatch(text) for form in (YEAR_FIRST, YEAR_LAST, DAY_AND_WORD, WORD_AND_DAY, NO_YEAR))


def find_order(cells: Iterable[str]) -> str:
    """Whether day or month comes first, where the dates themselves show it and all agree."""
    found = [date for cell in set(cells) if (date := YEAR_LAST.fullmatch(_bare(cell)))]
    shown = {
        DAY_FIRST if int(d[1]) > 12 else MONTH_FIRST for d in found if (int(d[1]) > 12) != (int(d[3]) > 12)
    }
    if len({date[2] for date in found}) > 1:
        return ""  # Written by different hands, so one tells nothing of another.
    if len(shown) == 1:
        return shown.pop()
    # Wherever dates are written with dots, the day comes first.
    return DAY_FIRST if not shown and all(date[2] == "." for date in found) else ""


def read_date(cell: str, order: str = "") -> date:
    """Refuses what is no date, and one such as 03/04/2026 when the order is not known."""
    text = _bare(cell)
    try:
        if found := YEAR_FIRST.fullmatch(text):
            year, month, day = filter(None, found.groups())
            return _date(year, int(month), day)
        if found := DAY_AND_WORD.fullmatch(text):
            return _date(found[3], _month(found[2]), found[1])
        if found := WORD_AND_DAY.fullmatch(text):
            return _date(found[3], _month(found[1]), found[2])
        if found := SERIAL.fullmatch(text):
            return SERIAL_ZERO + timedelta(days=int(found[1]))
        if found := YEAR_LAST.fullmatch(text):
            first, second = found[1], found[3]
            if not order and int(first) != int(second) and max(int(first), int(second)) <= 12:
                message = _("“%(value)s” may be %(one)s or %(other)s. Choose below how dates are written.")
                one, other = _date(found[4], int(second), first), _date(found[4], int(first), second)
                raise Refused(message % {"value": cell, "one": one, "other": other}, "ambiguous_date")
            month_first = order == MONTH_FIRST if order else int(second) > 12
            return _date(found[4], int(first), second) if month_first else _date(found[4], int(second), first)
    except ValueError:
        pass
    message = _("“%(value)s” is not a whole date. Write it like 31.01.2026.")
    raise Refused(message % {"value": cell[:40]}, "not_date")


def _month(word: str) -> int:
    return next(number for number, start in enumerate(MONTHS, 1) if re.match(start, word))


def _date(year: str, month: int, day: str) -> date:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    return date(century + int(year), month, int(day))
