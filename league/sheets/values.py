"""Numbers, dates, places and contacts as people and spreadsheets spell them.

Each `read_` function refuses what it cannot be sure of.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, lru_cache

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import translation
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.refusals import Refused
from league.spelling import fold

NOTHING = re.compile(r"[-–—?. ]*|n/?a|#n/a|#н/д|н/д|нет|null|none|nan|\\n|не указан[ао]?", re.I)
FORMULA_ERROR = re.compile(r"#[\w/]+[!?]|#N/A|#Н/Д|Err:\d+")

UNITS = re.compile(r"[$€£₽]|(?<![^\W\d])(руб(лей|ля|ль)?|р|rub|usd|eur|фиш(ек|к[аи])?|ф|шт|chips?|pts)\b\.?")
OTHER_MARK = {".": ",", ",": "."}
MAX_CHIPS, MAX_WHOLE = 10**12, 10**9

DAY_FIRST, MONTH_FIRST = "dmy", "mdy"
MONTHS = (
    "jan(?:uary)?|янв(?:ар[ья])? feb(?:ruary)?|февр?(?:ал[ья])? mar(?:ch)?|мар(?:та?)? "
    "apr(?:il)?|апр(?:ел[ья])? may|ма[йя] june?|июн[ья]? july?|июл[ья]? aug(?:ust)?|авг(?:уста?)? "
    "sep(?:t|tember)?|сен(?:т|тябр[ья])? oct(?:ober)?|окт(?:ябр[ья])? "
    "nov(?:ember)?|ноя(?:б|бр[ья])? dec(?:ember)?|дек(?:абр[ья])?"
)
_MONTH, _DAY = rf"(?:{MONTHS.replace(' ', '|')})(?![^\W\d])\.?", r"(?:st|nd|rd|th|-?го)?"
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|пн|вт|ср|чт|пт|сб|вс|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье)\b\.?"
)
DATE = re.compile(
    rf"(?<![\w.])'?(?:{_WEEKDAY},? )?(?:"
    r"(?P<ymd>\d{4}[-./]\d\d?[-./]\d\d?|20\d\d[01]\d[0-3]\d)"
    r"|(?P<first>\d\d?)(?P<mark>[-./])(?P<second>\d\d?)(?P=mark)(?P<last>\d{4}|\d\d)"
    rf"|(?:(?P<day>\d\d?){_DAY}(?: of)?[-./ ]?(?P<month>{_MONTH})"
    rf"|(?P<word>{_MONTH})[-/ ]?(?P<nth>\d\d?){_DAY})"
    r"(?:[-/, ]{0,2}(?P<year>\d{4}|\d\d(?![.):]\S|[.)] )))?|[0-3]?\d[./][01]\d"
    r")(?!\d)(?: ?(?:года|г)\b\.?)?"
    r"(?:[t ,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt)\b)?(?: ?[+-]\d\d?(?::?\d\d)?)?)?"
    rf"(?:,? \(?{_WEEKDAY}\)?$)?",
    re.I,
)
SERIAL_DATE = re.compile(r"([345]\d{4})(\.\d+)?")

PLACE_WORDS = [
    "I 🥇 first winner won champion первое победитель чемпион",
    "II 🥈 second runner-up второе",
    "III 🥉 third третье",
    *("IV fourth четвертое", "V fifth пятое", "VI sixth шестое", "VII seventh седьмое"),
    *("VIII eighth восьмое", "IX ninth девятое", "X tenth десятое"),
]
PLACES = {word: place for place, words in enumerate(PLACE_WORDS, 1) for word in words.split()}
_ORDINAL = r"\d{1,4}(?:st|nd|rd|th|-?[оы]?[ейм]\b)?"
PLACE = (
    rf"(?:(?:['=#№]|[tт]-?|tied?|joint|equal|place|место) ?)?{_ORDINAL}(?:[.,]00?| ?[-–—/] ?{_ORDINAL})?"
    r"(?: ?(?:мест[оа]|place))?(?:=|t\b| \(?tied?\b\)?)?"
)


class StoredNumber(str):
    """A number that a workbook stored as one, so that its point is surely a decimal point."""


def cell_error(message: str, cell: str, code: str = "refused", **details: object) -> Refused:
    return Refused(message % {"value": cell[:80], **details}, code)


def _digits(cell: str) -> tuple[int, str]:
    """The sign, and what is left without it and without units."""
    text = UNITS.sub("", unicodedata.normalize("NFKC", cell).lower())
    text = re.sub("[−–—‒]", "-", text).replace("’", "'").strip().lstrip("'")
    if negative := re.fullmatch(r"\((.*)\)|-(.*)|(.*[^.,])-", text):
        return -1, (negative[1] or negative[2] or negative[3] or "").strip()
    return 1, text.removeprefix("+").strip()


def _possible_values(cell: str) -> dict[str, Decimal]:
    """The cell's value for each decimal mark with which it is a number."""
    (sign, digits), readings = _digits(cell), {}
    for mark in "." if isinstance(cell, StoredNumber) else ".,":
        whole = rf"\d*|[1-9]\d{{0,2}}(?:[ '_{OTHER_MARK[mark]}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
        found = len(digits) <= 40 and re.fullmatch(
            rf"({whole})(?:[{mark}](\d*|-))?(e[-+]?\d\d?)?", digits, re.A
        )
        if found and (found[1] or (found[2] or "").isdigit()):
            units, fraction = re.sub(r"\D", "", found[1]), (found[2] or "").strip("-")
            readings[mark] = sign * Decimal(f"0{units}.{fraction}0{found[3] or ''}")
    return readings


def is_number(cell: str) -> bool:
    return bool(_possible_values(cell))


def find_decimal_mark(cells: Iterable[str], whole: bool, separator: str = "") -> str:
    """The mark that a column's own values show it to use, or nothing when they leave it open."""
    spelled = [_digits(cell)[1] for cell in cells if cell and not isinstance(cell, StoredNumber)]
    if shown := {mark for marks in map(_possible_values, set(spelled)) if len(marks) == 1 for mark in marks}:
        return shown.pop() if len(shown) == 1 else ""
    doubtful = [digits for digits in spelled if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits)]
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
    readings = _possible_values(cell)
    if not readings:
        raise cell_error(_("“%(value)s” is not a number. Type it in digits."), cell, "not_number")
    if len(set(readings.values())) == 1 or decimal_mark:
        return readings.get(decimal_mark, max(readings.values()))
    small, large = (f"{value.normalize():f}" for value in sorted(readings.values(), key=abs))
    message = _("“%(value)s” may mean %(large)s or %(small)s. Type it without a thousands separator.")
    raise cell_error(message, cell, "ambiguous_number", large=large, small=small)


def is_blank(cell: str) -> bool:
    """Whether a cell means “none”, as opposed to “unknown” (?) or an error (#N/A)."""
    return bool(NOTHING.fullmatch(cell)) and not cell.startswith(("#", "?"))


def read_chips(cell: str, decimal_mark: str) -> int | None:
    if is_blank(cell):
        return None
    chips = read_number(cell, decimal_mark)
    if abs(chips) > MAX_CHIPS:
        raise cell_error(_("“%(value)s” is too many chips. Check the number."), cell)
    if chips != int(chips):
        raise cell_error(_("“%(value)s” is not a whole number of chips. Round it."), cell)
    return int(chips)


def read_whole(cell: str, decimal_mark: str = "", *, least: int = 0) -> int | None:
    if is_blank(cell):
        return None
    number = read_number(cell, decimal_mark)
    if not least <= number <= MAX_WHOLE or number != int(number):
        raise cell_error(
            _("“%(value)s” is not a whole number from %(least)s to 1,000,000,000."), cell, least=least
        )
    return int(number)


@lru_cache(maxsize=4096)
def _match_date(cell: str) -> re.Match[str] | None:
    return DATE.fullmatch(cell.strip(" ,.():")) if len(cell) < 60 else None


def is_date(cell: str) -> bool:
    return bool(_match_date(cell))


def find_date_order(cells: Iterable[str]) -> str:
    """Whether day or month comes first, where the dates themselves show it and all agree."""
    dates = [found for cell in set(cells) if (found := _match_date(cell)) and found["mark"]]
    sides = {(int(found["first"]) > 12, int(found["second"]) > 12) for found in dates}
    shown = {DAY_FIRST if first else MONTH_FIRST for first, second in sides if first != second}
    marks = {found["mark"] for found in dates}
    if len(marks) > 1 or len(shown) > 1:
        return ""  # The dates are in mixed styles, so one says nothing about another.
    # Wherever dates are written with dots, the day comes first.
    return shown.pop() if shown else DAY_FIRST if marks == {"."} else ""


def read_date(cell: str, order: str = "") -> date:
    """Refuses what is no date, and one such as 03/04/2026 when the order is not known."""
    if not cell:
        raise Refused(_("There is no date. Type it, or delete the row."))
    if serial := SERIAL_DATE.fullmatch(cell):
        return date(1899, 12, 30) + timedelta(days=int(serial[1]))
    found = _match_date(cell)
    with suppress(ValueError):
        if found and found["ymd"]:
            return date.fromisoformat("".join(part.zfill(2) for part in re.split("[-./]", found["ymd"])))
        if found and found["year"]:
            word = fold(found["month"] or found["word"])
            month = next(number for number, names in enumerate(MONTHS.split(), 1) if re.match(names, word))
            return _date(found["year"], month, int(found["day"] or found["nth"]))
        if found and found["mark"]:
            first, second, year = int(found["first"]), int(found["second"]), found["last"]
            if not order and first != second and max(first, second) <= 12:
                message = _("“%(value)s” may be %(one)s or %(other)s. Choose below how dates are written.")
                one, other = _date(year, second, first), _date(year, first, second)
                raise cell_error(message, cell, "ambiguous_date", one=one, other=other)
            month_first = order == MONTH_FIRST if order else second > 12
            return _date(year, first, second) if month_first else _date(year, second, first)
    raise cell_error(_("“%(value)s” is not a whole date. Write it like 31.01.2026."), cell, "not_date")


def _date(year: str, month: int, day: int) -> date:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    return date(century + int(year), month, day)


@lru_cache(maxsize=4096)
def parse_place(cell: str) -> int | None:
    """The place in 2, 2nd, 2-е место, II or “second”, or in a tie such as 2–3, 2nd-3rd, =2, 2nd= or T-2."""
    if re.fullmatch(r"[1-9]([.,][0-9]+)?e\+?0?[0-3]", cell, re.I):
        cell = f"{read_number(cell, ',').normalize():f}"
    if re.fullmatch(rf"{PLACE}[.)]?", cell, re.I):
        return int(re.findall(r"\d+", cell)[0]) or None
    word = re.sub(r" (place|место)$", "", cell, flags=re.I)
    return PLACES.get(word) or PLACES.get(fold(word).replace(" ", "-"))


def read_place(cell: str) -> int:
    if place := parse_place(cell):
        return place
    if not cell:
        raise Refused(_("There is no place. Type it, or delete the row."), "not_place")
    raise cell_error(_("“%(value)s” is not a place. Type it as a number from 1."), cell, "not_place")


@cache
def games_by_word() -> dict[str, str]:
    words = {name: name for name in GAMES}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            words |= {fold(_(game.label)): name for name, game in GAMES.items()}
    return words


def read_game(cell: str) -> str:
    if game := games_by_word().get(fold(cell)):
        return game
    games = ", ".join(_(game.label) for game in GAMES.values())
    raise cell_error(_("“%(value)s” is not one of the games: %(games)s."), cell, games=games)


def read_email(cell: str) -> str:
    if NOTHING.fullmatch(cell):
        return ""
    address = re.sub(r"^[^<@]*<(.*)>$", r"\1", cell).removeprefix("mailto:").strip(" ,;.")
    try:
        validate_email(address)
    except ValidationError:
        message = _("“%(value)s” is not one e-mail address. Mend it, or leave the cell empty.")
        raise cell_error(message, cell) from None
    return address


def read_phone(cell: str) -> str:
    if NOTHING.fullmatch(cell):
        return ""
    if short := re.fullmatch(r"(\d)[.,](\d+)e\+?(\d\d?)", cell, re.I):
        if len(short[2]) != int(short[3]):
            message = _(
                "The spreadsheet cut the phone number to “%(value)s”. Format it as text and retype it."
            )
            raise cell_error(message, cell)
        return short[1] + short[2]
    if not re.search(r"\d", cell) or FORMULA_ERROR.fullmatch(cell):
        raise cell_error(_("“%(value)s” is not a phone number. Mend it, or leave the cell empty."), cell)
    return re.sub(r"^(\d+)[.,]00?$", r"\1", cell)
