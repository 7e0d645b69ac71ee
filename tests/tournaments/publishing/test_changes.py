import pytest

from league.audit.trail import record
from league.players.models import Player
from league.seasons.models import MatchRank, Night, Rating, Result, Season, TableLine
from tournaments.events.models import Entry, Tournament
from tournaments.publishing.changes import changed_subjects, read_state, tables_read
from tournaments.publishing.models import ASKED_TO_PUBLISH

TABLES = tables_read(
    (kind, str(model.objects.all().query))
    for kind, models in {Player: [MatchRank, Rating, Result, TableLine], Tournament: [Entry]}.items()
    for model in models
)


@pytest.mark.slow
def test_a_change_reaches_its_own_subject_or_else_every_page(clock, night, players):
    player, entry = players[0], night.entries.first()
    everything, its_night = None, {(Tournament, night.pk)}
    for change, expected in [
        (lambda: record(None, ASKED_TO_PUBLISH), set()),
        (lambda: TableLine.objects.update(place=9, movement=9), set()),
        (lambda: player.table_lines.update(total="99"), {(Player, player.pk)}),
        (lambda: player.ratings.all().delete(), {(Player, player.pk)}),
        (lambda: night.entries.update(disqualified=True), its_night),
        (lambda: Tournament.objects.filter(pk=night.pk).update(name="New"), its_night),
        (lambda: record(None, "Ruled", entry), its_night),
        (lambda: record(None, "Set prizes", night.season), everything),
        (lambda: MatchRank.objects.filter(player=player).update(rank=9), everything),
        (lambda: Player.objects.filter(pk=player.pk).update(label="New"), everything),
        (lambda: Night.objects.update(name="New"), everything),
        (lambda: Season.objects.update(name="New"), everything),
        (lambda: clock.shift(24 * 60 * 60), everything),
    ]:
        before = read_state(TABLES)
        change()
        assert changed_subjects(before, read_state(TABLES)) == expected
