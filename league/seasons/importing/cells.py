"""Reading one cell of a sheet of results. Each function refuses what it cannot be sure of."""

import re
from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.refusals import Refused
from league.seasons.models import MOST_POINTS
from league.sheets.numbers import read_number
from league.spelling import fold

PLACE = re.compile(
    r"['=#№t]? ?([0-9]{1,4})(?:[.,]0{1,2}|[.)=]| ?[-–—/] ?[0-9]{1,4})?"
    r"(?:st|nd|rd|th|-?о?е)?(?: место| place)?",
    re.I,
)
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")


def read_place(cell: str) -> int:
    """From 2, 2nd, 2-е место, II, or for a tie 2–3 or =2."""
    if cell in ROMAN:
        return ROMAN.index(cell) + 1
    if (found := PLACE.fullmatch(cell)) and int(found[1]):
        return int(found[1])
    if re.fullmatch(r"[1-9]([.,][0-9]+)?e\+?0?[0-3]", cell, re.I):
        return read_whole(cell, least=1)
    if not cell:
        raise Refused(_("There is no place. Type it, or delete the row."))
    raise Refused(_("“%(value)s” is not a place. Type it as a number from 1.") % {"value": cell[:40]})


def read_whole(cell: str, decimal_mark: str = "", *, least: int = 0) -> int:
    number = read_number(cell, decimal_mark)
    if not least <= number <= MOST_POINTS or number != int(number):
        message = _("“%(value)s” is not a whole number from %(least)s to 1,000,000,000.")
        raise Refused(message % {"value": cell[:40], "least": least})
    return int(number)


@cache
def _games_by_word() -> dict[str, str]:
    words = {name: name for name in GAMES}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            words |= {fold(_(game.label)): name for name, game in GAMES.items()}
    return words


def game_named(cell: str) -> str | None:
    return _games_by_word().get(fold(cell))


def read_game(cell: str) -> str:
    if game := game_named(cell):
        return game
    games = ", ".join(_(game.label) for game in GAMES.values())
    raise Refused(_("“%(value)s” is not one of the games: %(games)s.") % {"value": cell[:40], "games": games})
