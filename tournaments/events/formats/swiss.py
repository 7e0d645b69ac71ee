"""Swiss: Rounds in which each round after the first is seated by the standings."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tournaments.events.formats import register
from tournaments.events.formats.rounds import Rounds
from tournaments.events.locking import open_round
from tournaments.events.models import Entry
from tournaments.events.seating import SeatingPlan, search_seating
from tournaments.events.standings import standings
from tournaments.planning.seating import plan_swiss_round


@register
class Swiss(Rounds):
    name = "swiss"
    label = gettext_lazy("Swiss")
    description = gettext_lazy("Like Rounds, but from round two players with close scores sit together.")
    position = 20

    def plan_seating(self, field: Sequence[Entry]) -> SeatingPlan:
        if self.tournament.round_number == 0:
            return search_seating(self.tournament, field)
        rank = {row.entry.pk: number for number, row in enumerate(standings(self.tournament))}
        ranked = sorted(field, key=lambda entry: rank.get(entry.pk, len(rank)))
        return search_seating(self.tournament, ranked, planner=_seat_neighbours)

    def why_no_plan(self) -> str:
        if open_round(self.tournament):
            return _("A Swiss round is seated by the standings, so its plan appears in the break before it.")
        return ""


def _seat_neighbours(ranked: Sequence[int], table_size: int, rounds: int, **options: Any) -> SeatingPlan:
    return [plan_swiss_round(ranked, table_size, **options)]
