"""Which team a typed name means."""

import re
from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import lock_club
from league.players.models import Team
from league.players.roles import Actor, Role, require_role
from league.refusals import require_valid
from league.spelling import fold, in_latin_letters, tidy

GENERIC_WORDS = {"the", "team", "club", "команда", "клуб"}
LOOKALIKES = str.maketrans("abcehkmoptxy", "авсенкмортху")
MIN_TRANSLITERATED = 4
"""Shorter names are compared as typed, since “I”, “J” and “Y” are one letter once transliterated."""


def team_key(name: str) -> str:
    """The same for «Клуб „Север“», “север” and “Sever”."""
    words = re.findall(r"[^\W_]+|\+", fold(name).replace("&", " and "))
    words = [word for word in words if word not in GENERIC_WORDS] or words
    # A word that mixes alphabets was typed with a Latin letter in place of its Cyrillic twin.
    key = "".join(word.translate(LOOKALIKES) if re.search("[а-я]", word) else word for word in words)
    return in_latin_letters(key) if len(key) >= MIN_TRANSLITERATED else key or fold(name)


class TeamFinder:
    """Finds teams by any name that they have had. A name that is new gets one unsaved team."""

    def __init__(self) -> None:
        teams = list(Team.objects.all())
        self._teams = {key: team for team in teams for key in team.former_keys}
        self._teams |= {team.key: team for team in teams}

    def find(self, name: str) -> Team:
        key = team_key(name)
        return self._teams.setdefault(key, Team(name=tidy(name), key=key))


@transaction.atomic
def teams_named(names: Iterable[str], *, by: Actor) -> dict[str, Team]:
    """The team that each name means, added if there is none."""
    require_role(by, Role.ORGANISER)
    lock_club()
    finder = TeamFinder()
    teams = {name: finder.find(name) for name in names}
    for team in teams.values():
        if team.pk is None:
            require_valid(team, ["name"])
            team.save()
            record(by, gettext_noop("Added a team"), team)
    return teams
