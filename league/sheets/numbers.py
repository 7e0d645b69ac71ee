"""Numbers as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from django.utils.translation import gettext as _

from league.refusals import Refused
from league.sheets.sheet import Figure

UNITS = re.compile(r"[$€£₽]|(?<![^\W\d])(руб(лей|ля|ль)?|р|rub|usd|eur|фиш(ек|к[аи])?|ф|шт|chips?|pts)\b\.?")
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
OTHER_MARK = {".": ",", ",": "."}


def _digits(cell: str) -> tuple[int, str]:
    """The sign, and what is left without it and without units."""
    text = UNITS.sub("", unicodedata.normalize("NFKC", cell).lower())
    text = re.sub("[−–—‒]", "-", text).replace("’", "'").strip().lstrip("'")
    if negative := re.fullmatch(r"\((.*)\)|-(.*)|(.*[^.,])-", text):
        return -1, (negative[1] or negative[2] or negative[3] or "").strip()
    return 1, text.removeprefix("+").strip()


def _value(digits: str, decimal_mark: str) -> Decimal | None:
    point, group = re.escape(decimal_mark), f"[ '_{OTHER_MARK[decimal_mark]}]"
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    found = re.fullmatch(rf"({whole})(?:{point}(\d*|-))?(e[-+]?\d\d?)?", digits, re.ASCII)
    if len(digits) > 40 or not found or not (found[1] or (found[2] or "").isdigit()):
        return None
    return Decimal(f"0{re.sub(r'[^0-9]', '', found[1])}.{(found[2] or '').strip('-')}0{found[3] or ''}")


def looks_like_number(cell: str) -> bool:
    return any(_value(_digits(cell)[1], mark) is not None for mark in ".,")


def find_decimal_mark(cells: Iterable[str], *, whole: bool, separator: str = "") -> str:
    """The mark that a column's own values show it to use, or nothing when they leave it open."""
    spelled = [_digits(cell)[1] for cell in cells if cell and not isinstance(cell, Figure)]
    shown = {
        mark
        for digits in spelled
        for mark in ".,"
        if _value(digits, mark) is not None and _value(digits, OTHER_MARK[mark]) is None
    }
    if shown:
        return shown.pop() if len(shown) == 1 else ""
    doubtful = [digits for digits in spelled if EITHER_WAY.fullmatch(digits)]
    marks = {digits[-4] for digits in doubtful}
    if len(marks) != 1 or any(re.match(r"\d{4}|\d+[ ']\d", digits) for digits in spelled):
        return ""
    mark = marks.pop()
    # With 800 beside it, 1,500 is not one and a half: that would have been written 1,5, or else 800,000.
    beside_plain = any(map(str.isdigit, spelled)) and any(digits.endswith("0") for digits in doubtful)
    fractions = sum(not digits.endswith("000") for digits in doubtful)
    return OTHER_MARK[mark] if beside_plain or mark == separator or (whole and fractions > 1) else ""


def read_number(cell: str, decimal_mark: str = "") -> Decimal:
    """Refuses what is no number, and one such as 1,500 when the decimal mark is not known."""
    sign, digits = _digits(cell)
    if isinstance(cell, Figure):
        decimal_mark = "."
    readings = {mark: value for mark in ".," if (value := _value(digits, mark)) is not None}
    if not readings:
        raise Refused(
            _("“%(value)s” is not a number. Type it in digits.") % {"value": cell[:40]}, "not_number"
        )
    if len(set(readings.values())) == 1:
        return sign * next(iter(readings.values()))
    if decimal_mark:
        return sign * readings[decimal_mark]
    small, large = (f"{(sign * value).normalize():f}" for value in sorted(readings.values()))
    message = _("“%(value)s” may mean %(large)s or %(small)s. Type it without a thousands separator.")
    raise Refused(message % {"value": cell, "large": large, "small": small}, "ambiguous_number")
