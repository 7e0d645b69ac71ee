"""A table of one player against bots. It touches no club chips, standings or ratings."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.players.club import lock_club
from league.players.members import add_guest
from league.players.models import Player
from league.refusals import Refused
from tournaments.events.directing import cancel, start_now
from tournaments.events.entries import enter_all
from tournaments.events.models import Entry, Tournament
from tournaments.events.scheduling import schedule
from tournaments.tables.models import Move, Table

BOT_SUITS = "♠♥♣"
MOST_AT_ONCE = 30
MOST_FOR_GUESTS = 20
"""So that strangers cannot take every table from the members."""
MOST_STARTS, STARTS_WITHIN = 10, timedelta(minutes=10)
ABANDONED_AFTER = timedelta(minutes=4)
LONGEST = timedelta(hours=1)


def _running() -> QuerySet[Tournament]:
    return Tournament.objects.filter(kind=Tournament.Kind.PRACTICE, status=Tournament.Status.RUNNING)


def _require_a_table_for(player: Player) -> None:
    entries = Entry.objects.filter(player=player)
    practice = Q(tournament__kind=Tournament.Kind.PRACTICE)
    if entries.active().filter(~practice, tournament__status=Tournament.Status.RUNNING).exists():
        raise Refused(_("You are playing in a tournament. Practise when it is over."), "in_play")
    if entries.filter(practice, entered_at__gt=timezone.now() - STARTS_WITHIN).count() >= MOST_STARTS:
        raise Refused(_("That is many tries in a short time. Wait a few minutes."), "too_often")
    if _running().exclude(entries__player=player).count() >= (
        MOST_FOR_GUESTS if player.is_guest else MOST_AT_ONCE
    ):
        raise Refused(_("All practice tables are taken. Try again in a few minutes."), "busy")


@transaction.atomic
def start_practice(player: Player, game: str) -> Table:
    """Seat the player against bots, ending any practice that they left unfinished."""
    # The limits span rows, and a double tap must not open two tables.
    lock_club()
    _require_a_table_for(player)
    leave_practice(player)
    names = [_("Bot %(suit)s") % {"suit": suit} for suit in BOT_SUITS]
    bots = [
        Player.objects.filter(is_guest=True, is_bot=True, name=n).first() or add_guest(n, True) for n in names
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
        reserve_seconds=0,
    )
    enter_all(tournament, [player, *bots], by=None)
    start_now(tournament, by=None)
    return Table.objects.get(group=tournament.topic)


def leave_practice(player: Player) -> None:
    _end(_running().filter(entries__player=player))


def end_abandoned() -> None:
    """Clear the tables at which the person has not moved for some minutes, or has sat for too long."""
    now = timezone.now()
    moved = Move.objects.filter(
        hand__table__rounds__tournament=OuterRef("pk"),
        sitter__player__is_bot=False,
        how=Move.How.CHOSEN,
        at__gt=now - ABANDONED_AFTER,
    )
    idle = Q(~Exists(moved), started_at__lte=now - ABANDONED_AFTER)
    _end(_running().filter(idle | Q(started_at__lte=now - LONGEST)))


def _end(practices: QuerySet[Tournament]) -> None:
    for tournament in practices.order_by("pk"):
        # It may have ended by itself since it was read.
        with suppress(Refused):
            cancel(tournament, by=None)
