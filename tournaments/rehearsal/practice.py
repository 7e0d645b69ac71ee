"""A table of one player against bots. It touches no club chips, standings or ratings, and is not kept."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from games.view import Hint
from league.audit.triggers import allowing_deletion
from league.ledger.models import Account, Posting, Transfer
from league.players.club import lock_club
from league.players.members import add_practice_player
from league.players.models import Player, User
from league.refusals import Forbidden, Refused
from tournaments.events.entries import enter_all
from tournaments.events.models import Entry, RoundEntry, Tournament
from tournaments.events.open_tables.querysets import tables_in_play
from tournaments.events.organiser_actions import cancel, start_now
from tournaments.events.scheduling import schedule
from tournaments.tables.models import Hand, HandSeat, Move, Participant, Seat, Table
from tournaments.tables.visibility import read_snapshot

BOT_SUITS = "♠♥♣"
MAX_TABLES = 30
MAX_TABLES_FOR_GUESTS = 20
"""So that strangers cannot take every table from the members."""
MAX_STARTS, THROTTLE_WINDOW = 10, timedelta(minutes=10)
ABANDONED_AFTER = timedelta(minutes=4)
MAX_DURATION = timedelta(hours=1)
KEPT_FOR = timedelta(minutes=30)
"""How long a finished game is kept for its player to review. The throttle counts these games too."""
GUEST_KEPT_FOR = timedelta(days=1)
MAX_DELETED_AT_ONCE = 200


def _running() -> QuerySet[Tournament]:
    return Tournament.objects.filter(kind=Tournament.Kind.PRACTICE, status=Tournament.Status.RUNNING)


def _require_may_practise(player: Player) -> None:
    entries = Entry.objects.filter(player=player)
    practice = Q(tournament__kind=Tournament.Kind.PRACTICE)
    if table := tables_in_play().filter(tables__seats__participant__player=player).first():
        raise Refused(_("You are sitting at “%(name)s”. Stand up there first.") % {"name": table}, "in_play")
    if entries.active().filter(~practice, tournament__status=Tournament.Status.RUNNING).exists():
        raise Refused(_("You are playing in a tournament. Practise when it is over."), "in_play")
    now = timezone.now()
    if (
        entries.filter(practice, entered_at__gt=now - THROTTLE_WINDOW, entered_at__lte=now).count()
        >= MAX_STARTS
    ):
        raise Refused(_("That is many tries in a short time. Wait a few minutes."), "too_often")
    if _running().exclude(entries__player=player).count() >= (
        MAX_TABLES_FOR_GUESTS if player.is_practice_only else MAX_TABLES
    ):
        raise Refused(_("All practice tables are taken. Try again in a few minutes."), "busy")


@transaction.atomic
def start_practice(player: Player, game: str) -> Table:
    """Seat the player against bots, ending any practice that they left unfinished."""
    # The limits span rows, and a double tap must not open two tables.
    lock_club()
    _require_may_practise(player)
    leave_practice(player)
    names = [_("Bot %(suit)s") % {"suit": suit} for suit in BOT_SUITS]
    bots = [
        Player.objects.filter(is_practice_only=True, is_bot=True, name=n).first()
        or add_practice_player(n, True)
        for n in names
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
    return Table.objects.get(tournament=tournament)


def leave_practice(player: Player) -> None:
    _end(_running().filter(entries__player=player))


def hint_for(player_id: int | None, table_id: int) -> Hint:
    """Advice on the player's turn. No table but one's own practice table gives any."""
    own = Table.objects.filter(tournament__in=_running(), seats__participant__player=player_id or 0)
    if not own.filter(pk=table_id).exists():
        raise Forbidden(_("Hints are given only at your own practice table."))
    snapshot = read_snapshot(table_id)
    view = snapshot.hand.seen_by(player_id, own_cards=True).view if snapshot.hand else None
    if view is None or not view.offers:
        raise Refused(_("Ask for a hint when it is your turn."), "not_your_turn")
    return GAMES[snapshot.table.game].hint(view)


def end_abandoned() -> None:
    """Clear the tables at which the person has not moved for some minutes, or has sat for too long."""
    now = timezone.now()
    moved = Move.objects.filter(
        hand__table__tournament=OuterRef("pk"),
        participant__player__is_bot=False,
        how=Move.How.CHOSEN,
        at__gt=now - ABANDONED_AFTER,
    )
    idle = Q(~Exists(moved), started_at__lte=now - ABANDONED_AFTER)
    _end(_running().filter(idle | Q(started_at__lte=now - MAX_DURATION)))


def _end(practices: QuerySet[Tournament]) -> None:
    for tournament in practices.order_by("pk"):
        # It may have ended by itself since it was read.
        with suppress(Refused):
            cancel(tournament, by=None)


def delete_ended() -> None:
    """Delete games that are over, each in a transaction of its own, and then the guests who have none."""
    now = timezone.now()
    ended = Tournament.objects.filter(kind=Tournament.Kind.PRACTICE, finished_at__lte=now - KEPT_FOR)
    for pk in ended.values_list("pk", flat=True)[:MAX_DELETED_AT_ONCE]:
        with transaction.atomic():
            for tournament in ended.filter(pk=pk).select_for_update(no_key=True):
                _delete(tournament)
    guests = Player.objects.filter(is_practice_only=True, is_bot=False, entries=None)
    gone = guests.exclude(logins__last_login__gt=now - GUEST_KEPT_FOR).values_list("pk", flat=True)
    if gone.exists():
        with transaction.atomic():
            # Without the lock, one of them could start a new game meanwhile.
            lock_club()
            ids = list(gone[:MAX_DELETED_AT_ONCE])
            User.objects.filter(player__in=ids).delete()
            Player.objects.filter(pk__in=ids).delete()


def _delete(tournament: Tournament) -> None:
    """Delete a practice game and all its rows. It has its own kind of chips, so no other account changes."""
    tables = Table.objects.filter(tournament=tournament)
    hands = Hand.objects.filter(table__in=tables)
    accounts = Account.objects.filter(chips=tournament.chips)
    transfers = Transfer.objects.filter(source__in=accounts)
    postings = {*transfers.values_list("posting", flat=True), *hands.values_list("posting", flat=True)}
    participants = list(tournament.entries.values_list("participant", flat=True))
    tables.update(hand=None, last_hand=None)
    with allowing_deletion(Move):
        Move.objects.filter(hand__in=hands).delete()
    HandSeat.objects.filter(hand__in=hands).delete()
    hands.delete()
    Seat.objects.filter(table__in=tables).delete()
    RoundEntry.objects.filter(round__tournament=tournament).delete()
    tournament.entries.all().delete()
    Participant.objects.filter(pk__in=participants).delete()
    tables.delete()
    tournament.rounds.all().delete()
    with allowing_deletion(Transfer):
        transfers.delete()
    with allowing_deletion(Posting):
        Posting.objects.filter(pk__in=postings).delete()
    accounts.delete()
    tournament.delete()
