"""Reading one cell of a roster. Each function refuses what it cannot be sure of."""

import re

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from league.players.roster.layout import NOTHING
from league.refusals import Refused
from league.sheets.numbers import read_number

MAX_CHIPS = 10**12
LIST_MARK = re.compile(r"^(\d{1,5}[.)]\s*|[•·▪]\s*|[-–—*]\s+)(?=[^\W\d])")


def read_name(cell: str, *, in_bare_list: bool) -> str:
    name = LIST_MARK.sub("", cell).rstrip(",; ") if in_bare_list else cell
    if not name.strip("-–— "):
        raise Refused(_("There is no name. Type it, or delete the row."))
    if re.search(r"\w@\w+\.\w|\+\d[\d ()-]{9}|\d{10}", name) or re.fullmatch(r"[\d .,]+|#\w+[!?]", name):
        message = _("“%(value)s” is not just a name. Give each detail a column of its own.")
        raise Refused(message % {"value": name[:80]})
    return _undamaged(name)


def read_nickname(cell: str) -> str:
    return "" if re.fullmatch(r"[-–—]*|#?N/A|n/a|NULL|нет", cell) else _undamaged(cell)


def _undamaged(text: str) -> str:
    if "\ufffd" in text or "???" in text:
        message = _("The letters of “%(value)s” were lost. Save the original as XLSX or as CSV UTF-8.")
        raise Refused(message % {"value": text[:80]})
    return text


def read_email(cell: str) -> str:
    if NOTHING.fullmatch(cell):
        return ""
    address = re.sub(r"^[^<@]*<(.*)>$", r"\1", cell).removeprefix("mailto:").strip(" ,;.")
    try:
        validate_email(address)
    except ValidationError:
        message = _("“%(value)s” is not one e-mail address. Mend it, or leave the cell empty.")
        raise Refused(message % {"value": cell[:80]}) from None
    return address


def read_phone(cell: str) -> str:
    if NOTHING.fullmatch(cell):
        return ""
    if short := re.fullmatch(r"(\d)[.,](\d+)e\+?(\d\d?)", cell, re.I):
        if len(short[2]) != int(short[3]):
            message = _(
                "The spreadsheet cut the phone number to “%(value)s”. Format it as text and retype it."
            )
            raise Refused(message % {"value": cell[:80]})
        return short[1] + short[2]
    if not re.search(r"\d", cell):
        message = _("“%(value)s” is not a phone number. Mend it, or leave the cell empty.")
        raise Refused(message % {"value": cell[:80]})
    return re.sub(r"^(\d+)[.,]00?$", r"\1", cell)


def read_chips(cell: str, decimal_mark: str) -> int:
    if NOTHING.fullmatch(cell) and not cell.startswith(("#", "?")):
        return 0
    chips = read_number(cell, decimal_mark)
    if abs(chips) > MAX_CHIPS:
        raise Refused(_("“%(value)s” is too many chips. Check the number.") % {"value": cell})
    if chips != int(chips):
        raise Refused(_("“%(value)s” is not a whole number of chips. Round it.") % {"value": cell})
    return int(chips)
