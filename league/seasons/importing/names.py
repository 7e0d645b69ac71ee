"""Which member a name in a sheet of results is. Namesakes are named, and never chosen between."""

from collections import defaultdict

from django.utils.translation import gettext as _

from league.players.members import add_players, prepare
from league.players.models import Player
from league.players.roles import Actor
from league.players.roster.cells import read_name, read_nickname
from league.refusals import Refused
from league.seasons.importing.headings import Column
from league.seasons.importing.layout import Table
from league.sheets.sheet import Row
from league.spelling import fold, phone_key

Key = tuple[str, ...]


def _words(name: str) -> str:
    """The surname may come first or last."""
    return " ".join(sorted(fold(name).replace(",", " ").split()))


class Names:
    def __init__(self) -> None:
        self._index: defaultdict[Key, list[Player]] = defaultdict(list)
        self._newcomers: dict[Key, Player] = {}
        for member in Player.objects.members().order_by("pk"):
            for key in (
                ("email", member.email.casefold()),
                ("phone", phone_key(member.phone)),
                ("label", fold(member.full_label)),
                ("name", _words(member.name)),
                ("nickname", member.nickname_key),
                ("label", fold(f"{member.name} ({member.nickname})") if member.nickname else ""),
            ):
                if key[1] and member not in self._index[key]:
                    self._index[key].append(member)

    def knows(self, name: str) -> bool:
        return bool(self._named(name))

    def _named(self, name: str) -> list[Player]:
        index = self._index
        return index["label", fold(name)] or index["name", _words(name)] or index["nickname", fold(name)]

    def in_row(self, table: Table, row: Row) -> Player:
        name, nickname, email, phone = (
            table.cell(row, column) for column in (Column.NAME, Column.NICKNAME, Column.EMAIL, Column.PHONE)
        )
        return self.find(name or nickname, read_nickname(nickname), email, phone)

    def find(self, name: str, nickname: str = "", email: str = "", phone: str = "") -> Player:
        """A member, or someone new and unsaved, who is the same object each time."""
        index, nick = self._index, fold(nickname)
        named = self._named(name)
        reached = index["email", email.casefold()] or index["phone", phone_key(phone)]
        # A family may share a phone, so a contact settles only what the name leaves open.
        found = [member for member in named if member in reached] or named or reached
        if nick:
            found = (
                [m for m in found if m.nickname_key == nick]
                or [m for m in found if not m.nickname]
                or reached
            )
        if len(found) > 1:
            message = _("“%(value)s” fits more than one player: %(players)s. Write it as one of these.")
            raise Refused(message % {"value": name, "players": ", ".join(p.full_label for p in found[:5])})
        if found:
            return found[0]
        if (key := (_words(name), nick)) not in self._newcomers:
            name = read_name(name, in_bare_list=False)
            self._newcomers[key] = prepare(Player(name=name, nickname="" if nickname == name else nickname))
        return self._newcomers[key]


def newcomers(players: list[Player]) -> list[Player]:
    """Those who are not saved yet, each once."""
    return list({id(player): player for player in players if player.pk is None}.values())


def add_newcomers(players: list[Player], *, allowed: bool, by: Actor) -> None:
    """They get their ids in place."""
    if new := newcomers(players):
        if not allowed:
            message = _("Not in the club: %(names)s. Mend the spelling, or tick the box to add them.")
            raise Refused(message % {"names": ", ".join(player.name for player in new[:10])}, "unknown_names")
        add_players(new, by=by)
