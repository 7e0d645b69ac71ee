"""What the two imports share: a plan to look over, and the checks before it is carried out."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from league.players.models import Player
from league.players.roster.reading import Problem
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused
from league.seasons.importing.names import newcomers

ADDED, UPDATED, UNCHANGED = "added", "updated", "unchanged"


@dataclass
class Plan:
    problems: list[Problem] = field(default_factory=list)
    passed_over: list[int] = field(default_factory=list)
    """The numbers of rows that were taken for titles, totals or remarks."""

    @property
    def players(self) -> list[Player]:
        raise NotImplementedError

    def facts(self) -> object:
        """All that carrying it out would write."""
        raise NotImplementedError

    @property
    def newcomers(self) -> list[Player]:
        return newcomers(self.players)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.facts(), self.problems)

    def require_agreed(self, previewed: str, skip_problems: bool) -> None:
        require_as_previewed(previewed, self.fingerprint)
        if self.problems and not skip_problems:
            message = _("Row %(row)s: %(problem)s Nothing was saved.")
            raise Refused(
                message % {"row": self.problems[0].row, "problem": self.problems[0].message}, "problems"
            )
