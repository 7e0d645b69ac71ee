"""A rehearsal: setting one up, and what it reports."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.ledger.models import Transfer
from league.membership.roster_import import import_roster
from league.players.members import add_players
from league.players.models import Player
from league.progress import progress
from league.refusals import Refused
from league.seasons.lifecycle import close_season, reopen_season, save_season
from league.seasons.models import Season
from league.sheets.files import read_file
from tournaments.events.models import Tournament
from tournaments.events.standings import standings
from tournaments.rehearsal.bots import play_to_the_end, schedule_without_waits
from tournaments.tables.models import Hand, HandSeat

MAX_PLAYERS = 5000
SEASON_NAME = "Rehearsal · Репетиция"


def require_no_real_tournament() -> None:
    if Tournament.objects.filter(kind=Tournament.Kind.REAL).exists():
        raise Refused(
            _("This site holds a real tournament, so a rehearsal cannot be kept in it. Leave out --keep.")
        )


def require_player_count(size: int) -> None:
    if not 2 <= size <= MAX_PLAYERS:
        raise Refused(_("A rehearsal needs from 2 to %(most)s players.") % {"most": MAX_PLAYERS})


def roster_players(path: Path) -> list[Player]:
    return [player for player in import_roster(read_file(path), by=None) if not player.retired]


def sample_players(count: int) -> list[Player]:
    require_player_count(count)
    names = [f"Sample player {number}" for number in range(1, count + 1)]
    known = {player.name: player for player in Player.objects.active().filter(is_bot=True)}
    added = add_players([Player(name=name, is_bot=True) for name in names if name not in known], by=None)
    known.update((player.name, player) for player in added)
    return [known[name] for name in names]


@transaction.atomic
def rehearse(players: list[Player], *, game: str, seed: int, **settings: Any) -> Tournament:
    """Play a rehearsal in a season of its own, which is left closed so that no real night joins it."""
    require_player_count(len(players))
    season = Season.objects.filter(name=SEASON_NAME).first() or save_season(Season(name=SEASON_NAME), by=None)
    if season.is_closed:
        reopen_season(season, reason=SEASON_NAME, by=None)
    rng = Random(seed)
    name = _("Rehearsal: %(game)s") % {"game": _(GAMES[game].label)}
    kind = Tournament.Kind.REHEARSAL
    tournament = schedule_without_waits(
        players, rng, name=name, game=game, kind=kind, season=season, **settings
    )
    for _table in progress(play_to_the_end(tournament, rng), _("Hands")):
        pass
    close_season(season, by=None)
    return tournament


def report(tournament: Tournament) -> dict[str, Any]:
    rows = standings(tournament)
    names = {row.entry.pk: row.entry.player.label for row in rows}
    return {
        "hands": Hand.objects.filter(table__tournament=tournament).count(),
        "standings": [{"place": row.place, "name": names[row.entry.pk], "score": row.score} for row in rows],
        "rounds": [
            [[names[pk] for pk in table] for table in round.seating] for round in tournament.rounds.all()
        ],
    }


def hand_records(tournament: Tournament) -> Iterator[dict[str, Any]]:
    """Each hand's record, expecting the stacks that the ledger's transfers give after it."""
    transfers = Transfer.objects.filter(source__chips=tournament.chips).order_by("posting_id")
    rows = transfers.values_list("posting_id", "source_id", "target_id", "amount").iterator()
    accounts: defaultdict[int, dict[int, int]] = defaultdict(dict)
    seats = HandSeat.objects.filter(hand__table__tournament=tournament)
    for hand_id, position, account_id in seats.values_list("hand_id", "position", "account_id"):
        accounts[hand_id][position] = account_id
    balances: Counter[int | None] = Counter()
    row = next(rows, None)
    for hand in Hand.objects.filter(table__tournament=tournament).order_by("posting_id").iterator():
        while row is not None and row[0] <= (hand.posting_id or 0):
            balances[row[1]] -= row[3]
            balances[row[2]] += row[3]
            row = next(rows, None)
        stacks = [balances[accounts[hand.pk].get(position)] for position in range(len(hand.players))]
        yield hand.record | {"expect": {"stacks": stacks}}
