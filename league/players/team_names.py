"""Which team a typed name means."""

import re

from league.players.models import Team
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
