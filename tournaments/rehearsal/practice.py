"""A table of one player against bots. It touches no club chips, standings or ratings."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.players.members import add_guest
from league.players.models import Player
from league.refusals import Refused
from tournaments.events.directing import cancel, start_now
from tournaments.events.entries import enter_all
from tournaments.events.models import Tournament
from tournaments.events.scheduling import schedule
from tournaments.tables.models import Table

BOTS = ("Bot ♠", "Bot ♥", "Bot ♣")
MOST_AT_ONCE = 30


@transaction.atomic
def start_practice(player: Player, game: str) -> Table:
    """Seat the player against bots, ending any practice that they left unfinished."""
    running = Tournament.objects.filter(kind=Tournament.Kind.PRACTICE, status=Tournament.Status.RUNNING)
    for earlier in running.filter(entries__player=player).order_by("pk"):
        cancel(earlier, by=None)
    if running.count() >= MOST_AT_ONCE:
        raise Refused(_("All practice tables are taken. Try again in a few minutes."), "busy")
    bots = [
        Player.objects.filter(is_guest=True, is_bot=True, name=n).first() or add_guest(n, True) for n in BOTS
    ]
    tournament = schedule(
        by=None,
        kind=Tournament.Kind.PRACTICE,
        name=_("Practice: %(game)s") % {"game": _(GAMES[game].label)},
        game=game,
        season=None,
        starts_at=timezone.now(),
        table_size=len(bots) + 1,
        round_count=1,
        turn_seconds=60,
    )
    enter_all(tournament, [player, *bots], by=None)
    start_now(tournament, by=None)
    return Table.objects.get(group=tournament.topic)
