"""Finding the members whom a request or another record may duplicate."""

from collections import defaultdict

from league.players.models import JoinRequest, Player
from league.spelling import fold, phone_key

MOST_SHOWN = 10


def marks(person: Player | JoinRequest) -> set[tuple[str, str]]:
    """The name in any order of its words, and each way to reach them."""
    name = " ".join(sorted(fold(person.name).split()))
    found = {("name", name), ("email", person.email.casefold()), ("phone", phone_key(person.phone))}
    return {mark for mark in found if mark[1]}


class Likeness:
    def __init__(self) -> None:
        self._by_mark: defaultdict[tuple[str, str], list[Player]] = defaultdict(list)
        for member in Player.objects.members().filter(anonymised=False):
            for mark in marks(member):
                self._by_mark[mark].append(member)

    def of(self, person: Player | JoinRequest) -> list[Player]:
        alike = {member for mark in marks(person) for member in self._by_mark[mark] if member != person}
        return sorted(alike, key=lambda member: member.pk)[:MOST_SHOWN]
