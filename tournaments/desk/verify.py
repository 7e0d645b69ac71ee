"""Checking the books, the hands and the pools against one another: on request, and each night."""

from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from celery import current_app
from django.db import transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.snapshot import snapshot
from league.audit.trail import record
from league.audit.triggers import missing_triggers
from league.commands import progress
from league.database import damaged_database_message, find_damage
from league.ledger.models import Check, Transfer
from league.ledger.verify import ledger_problems
from league.players.club import current_club
from league.players.roles import Actor, Role, require_role
from tournaments.payouts.verify import pool_problems, season_prize_problems
from tournaments.tables.models import Hand, Table
from tournaments.tables.verify import all_hands

CHECK_TASK = "tournaments.desk.tasks.check_books"
NIGHT_HOUR = 4
WAITS_FOR_PLAY = timedelta(days=2)
GIVEN_UP_AFTER = timedelta(hours=1)
PROBLEMS_KEPT = 100


class Verdict(NamedTuple):
    hands: int
    transfers: int
    problems: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems


def verify() -> Verdict:
    if damage := find_damage(thorough=True):
        return Verdict(0, 0, [damaged_database_message(damage)])
    with snapshot():
        message = _("The trigger %(name)s, which guards history, is missing. “trikon migrate” puts it back.")
        problems = [message % {"name": name} for name in missing_triggers()]
        problems += ledger_problems()
        hands = Hand.objects.count()
        problems += (fault for _hand, fault in progress(all_hands(), _("Hands"), hands) if fault)
        problems += pool_problems()
        problems += season_prize_problems()
        return Verdict(hands, Transfer.objects.count(), problems)


def last_check() -> Check | None:
    return Check.objects.exclude(finished_at=None).order_by("finished_at", "pk").last()


def is_checking() -> bool:
    return Check.objects.filter(finished_at=None).exists()


@transaction.atomic
def ask_for_check(*, by: Actor) -> None:
    require_role(by, Role.TREASURER)
    if not is_checking():
        Check.objects.create()
        record(by, gettext_noop("Asked for a check of the books"))
    transaction.on_commit(lambda: current_app.send_task(CHECK_TASK), robust=True)


def run_due_check() -> None:
    """Safe to call at any time, from any number of workers."""
    club, now = current_club(), timezone.now()
    night = (now.astimezone(ZoneInfo(club.time_zone)) - timedelta(hours=NIGHT_HOUR)).date()
    if not Check.objects.filter(night=night).exists() and not _waits_for_play(now):
        Check.objects.get_or_create(night=night)
    # One that was started and never finished died with its process.
    due = Check.objects.filter(Q(started_at=None) | Q(started_at__lt=now - GIVEN_UP_AFTER), finished_at=None)
    if not (due.exists() and due.update(started_at=now)):
        return
    with translation.override(club.language):
        verdict = verify()
    Check.objects.filter(started_at=now, finished_at=None).update(
        finished_at=timezone.now(),
        hands=verdict.hands,
        transfers=verdict.transfers,
        problem_count=len(verdict.problems),
        problems=verdict.problems[:PROBLEMS_KEPT],
    )


def _waits_for_play(now: datetime) -> bool:
    """Replaying every hand would slow the tables on a laptop."""
    recent = Check.objects.filter(finished_at__gt=now - WAITS_FOR_PLAY)
    return Table.objects.filter(closed=False).exists() and recent.exists()
