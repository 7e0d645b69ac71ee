"""Locking a tournament and saving it. Lock it before any table or account."""

from datetime import datetime

from django.utils.translation import gettext as _

from league.live.alarms import wake
from league.live.changes import changed
from league.refusals import Refused
from tournaments.events.models import Entry, Round, Tournament

ADVANCE_TASK = "tournaments.clock.tasks.advance"
CALENDAR_TOPIC = "club:1"
"""The live topic that changes when a tournament is scheduled, starts or ends."""
STORED_FIELDS = [field.name for field in Tournament._meta.fields if field.name not in ("id", "night", "pool")]
"""`night` and `pool` are each saved once, where they are made. An older copy must not clear them."""


def lock_tournament(tournament_id: int) -> Tournament:
    try:
        return Tournament.objects.select_for_update(no_key=True).get(pk=tournament_id)
    except Tournament.DoesNotExist:
        raise Refused(_("There is no such tournament."), "not_found") from None


def lock_entry(entry: Entry) -> tuple[Tournament, Entry]:
    """Lock the entry's tournament, and read the entry as it is now."""
    tournament = lock_tournament(entry.tournament_id)
    if fresh := tournament.entries.select_related("player").filter(pk=entry.pk).first():
        return tournament, fresh
    # A merge folds two records' entries into one.
    raise Refused(_("That entry no longer exists."), "not_found")


def require_not_over(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Refused(_("This tournament is over."), "over")


def require_running(tournament: Tournament) -> None:
    require_not_over(tournament)
    if not tournament.is_running:
        raise Refused(_("This tournament has not started yet."), "not_started")


def open_round(tournament: Tournament) -> Round | None:
    return tournament.rounds.filter(started_at__isnull=False, ended_at__isnull=True).first()


def save_tournament(tournament: Tournament) -> None:
    tournament.save(update_fields=STORED_FIELDS if tournament.pk else None)
    changed(tournament.topic)
    if tournament.paused_at is None:
        wake(ADVANCE_TASK, tournament.pk, tournament.wake_at)


def save_and_wake(tournament: Tournament, now: datetime) -> None:
    """Save the tournament, and have `advance` act on the change as soon as it can."""
    if tournament.is_running and not tournament.holdup:
        tournament.wake_at = now
    save_tournament(tournament)
