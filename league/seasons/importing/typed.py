"""One night's results as text, a player on each line, to type in or to correct."""

import re

from django.db import transaction
from django.utils.translation import gettext as _

from league.players.club import lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.importing.cells import read_place
from league.seasons.importing.lines import split_place
from league.seasons.importing.names import Names, add_newcomers
from league.seasons.importing.night_rows import Placed
from league.seasons.importing.nights import finishes, in_order
from league.seasons.models import Night
from league.seasons.past_nights import MOST_PLAYERS, PastNight, check_places, save_past_night
from league.spelling import tidy

CHIPS_WON = re.compile(r" ([-−+][0-9]{1,10})$")


def as_text(night: Night) -> str:
    results = night.results.select_related("player").order_by("place", "pk")
    with_chips = any(result.chips_won for result in results)
    return "\n".join(
        f"{result.place}. {result.player.full_label}" + (f" {result.chips_won:+}" if with_chips else "")
        for result in results
    )


def read_typed(text: str) -> list[Placed]:
    """If the first line has no place, none has, and the names are in the order of their places."""
    lines = [line for line in map(tidy, text.splitlines()) if line]
    if not 2 <= len(lines) <= MOST_PLAYERS:
        check_places([1] * len(lines))
    names, placed = Names(), []
    numbered = lines[0][0].isdigit() or (not names.knows(lines[0]) and split_place(lines[0])[1])
    for number, line in enumerate(lines, 1):
        chips = CHIPS_WON.search(line)
        rest = line[: chips.start()] if chips else line
        name, place = split_place(rest) if numbered else (rest, str(number))
        try:
            won = int(chips[1].replace("−", "-")) if chips else 0
            placed.append(Placed(number, names.find(name), read_place(place), won))
        except Refused as refusal:
            message = _("Line %(number)s: %(problem)s")
            raise Refused(message % {"number": number, "problem": refusal.message}, refusal.code) from None
    return in_order(placed)


@transaction.atomic
def save_typed_night(night: PastNight, text: str, *, by: Actor, add_new: bool = False) -> Night:
    """`text` stands for the night's finishes."""
    require_role(by, Role.ORGANISER)
    lock_club()
    placed = read_typed(text)
    add_newcomers([one.player for one in placed], allowed=add_new, by=by)
    return save_past_night(night._replace(finishes=finishes(placed)), by=by)
