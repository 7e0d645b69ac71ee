"""A made-up format: players sit in reverse order of their names, and the lowest total wins."""

from tournaments.events.formats import register
from tournaments.events.formats.rounds import Rounds
from tournaments.events.standings import Criterion


@register
class Lowball(Rounds):
    name = "lowest_total_wins"
    label = "Lowball"
    description = "Lose all that you can."
    position = 15
    settings = ("round_count", "hands_per_round")
    score_heading = "Damage"

    def plan_seating(self, field):
        ids = [entry.pk for entry in sorted(field, key=lambda entry: entry.player.name, reverse=True)]
        size = self.tournament.table_size
        return [[ids[at : at + size] for at in range(0, len(ids), size)]]

    def rank(self, entries, proposed):
        rows, _criteria = super().rank(entries, proposed)
        return rows, [Criterion("lowest", lambda row, _group: -row.score)]

    def ranking_note(self):
        return "The lowest total wins."
