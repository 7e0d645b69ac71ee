"""Which member each row of a roster is."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.players.members import DETAILS
from league.players.models import Player
from league.players.roster.reading import Line, Problem
from league.spelling import fold, phone_key

Key = tuple[str, ...]


class Match(NamedTuple):
    line: Line
    player: Player | None
    """None for someone new."""

    @property
    def changes(self) -> dict[str, str]:
        """An empty cell erases nothing, and another spelling of the same thing is no change."""
        return {
            field: new
            for field in DETAILS
            if self.player
            and (new := getattr(self.line.details, field))
            and _compared(field, new) != _compared(field, getattr(self.player, field))
        }


def _compared(field: str, value: str) -> str:
    return (field == "phone" and phone_key(value)) or fold(value)


def _contacts(player: Player) -> list[Key]:
    keys = [("email", player.email.casefold()), ("phone", phone_key(player.phone))]
    return [key for key in keys if key[1]]


def _name(player: Player) -> Key:
    return ("name", player.name_key, player.nickname_key)


def match_lines(lines: list[Line], members: Iterable[Player]) -> tuple[list[Match], list[Problem]]:
    """By an export's own id, else by e-mail or phone, else by name and nickname. Never two rows to one."""
    index: dict[Key, list[Player]] = defaultdict(list)
    for member in members:
        for key in (("id", str(member.pk), member.name_key), _name(member), *_contacts(member)):
            index[key].append(member)
    # The name must fit too, or an export from another club would land on strangers.
    by_id = {line.row: index["id", line.exported_id, line.details.name_key] for line in lines}
    fits = {
        line.row: by_id[line.row]
        or list(dict.fromkeys(member for key in _contacts(line.details) for member in index[key]))
        for line in lines
    }
    # A member whom one row has claimed is not also the namesake in another row.
    claimed = {found[0] for found in fits.values() if len(found) == 1}
    matches, problems = [], []
    first_row: dict[Key, int] = {}
    for line in lines:
        found = fits[line.row] or [member for member in index[_name(line.details)] if member not in claimed]
        if len(found) > 1:
            message = _(
                "This fits more than one player: %(players)s. Give details that only one of them has."
            )
            problems.append(
                Problem(line.row, message % {"players": ", ".join(p.full_label for p in found[:5])})
            )
            continue
        keys: list[Key] = [("player", str(member.pk)) for member in found]
        if not by_id[line.row]:
            keys += _contacts(line.details) or [(*_name(line.details), line.exported_id)]
        if twin := next((key for key in keys if key in first_row), None):
            problems.append(Problem(line.row, _twin_message(twin[0]) % {"row": first_row[twin]}))
            continue
        first_row |= dict.fromkeys(keys, line.row)
        matches.append(Match(line, found[0] if found else None))
    return matches, problems


def _twin_message(kind: str) -> str:
    if kind in ("email", "phone"):
        return _("Row %(row)s has the same e-mail or phone. Delete one row, or clear that cell in one.")
    return _("Row %(row)s looks like the same person. Delete one row, or give one of them a nickname.")
