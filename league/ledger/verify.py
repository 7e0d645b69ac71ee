"""Checking the balances, the hands and the prize pools against one another: on request, and each night."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from celery import current_app
from django.db import transaction
from django.db.models import F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import hooks
from league.audit.snapshot import snapshot
from league.audit.trail import record
from league.audit.triggers import missing_triggers
from league.database import damaged_database_message, find_damage
from league.ledger.models import Account, Check, Transfer
from league.players.club import current_club
from league.players.roles import Actor, Role, require_role

CHECK_TASK = "check_books"
NIGHT_HOUR = 4
MAX_DELAY_FOR_PLAY = timedelta(days=2)
CHECK_TIMEOUT = timedelta(hours=1)
MAX_PROBLEMS_KEPT = 100


def ledger_problems() -> Iterator[str]:
    accounts = Account.objects.select_related("player").order_by("pk")
    recomputed = accounts.annotate(due=_total("target") - _total("source"))
    for account in recomputed.exclude(balance=F("due")).iterator():
        message = _("Account %(id)s (%(account)s) holds %(balance)s, but its transfers add up to %(due)s.")
        yield message % {"id": account.pk, "account": account, "balance": account.balance, "due": account.due}
    for pot in accounts.filter(kind=Account.Kind.POT).exclude(balance=0).iterator():
        yield _("Account %(id)s is a pot, and is not empty.") % {"id": pot.pk}
    for pk in Transfer.objects.exclude(source__chips=F("target__chips")).values_list("pk", flat=True):
        yield _("Transfer %(id)s mixes two kinds of chips.") % {"id": pk}


def _total(side: str) -> Coalesce:
    transfers = Transfer.objects.filter(**{side: OuterRef("pk")}).values(side)
    return Coalesce(Subquery(transfers.annotate(total=Sum("amount")).values("total")), 0)


class CheckResult(NamedTuple):
    hands: int
    transfers: int
    problems: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems


def verify() -> CheckResult:
    if damage := find_damage(thorough=True):
        return CheckResult(0, 0, [damaged_database_message(damage)])
    with snapshot():
        message = _("The trigger %(name)s, which guards history, is missing. “trikon migrate” puts it back.")
        problems = [message % {"name": name} for name in missing_triggers()]
        problems += ledger_problems()
        hands, problems_of_play = hooks.check_hands_and_pools()
        return CheckResult(hands, Transfer.objects.count(), problems + problems_of_play)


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
    due = Check.objects.filter(Q(started_at=None) | Q(started_at__lt=now - CHECK_TIMEOUT), finished_at=None)
    if not (due.exists() and due.update(started_at=now)):
        return
    with translation.override(club.language):
        verdict = verify()
    Check.objects.filter(started_at=now, finished_at=None).update(
        finished_at=timezone.now(),
        hands=verdict.hands,
        transfers=verdict.transfers,
        problem_count=len(verdict.problems),
        problems=verdict.problems[:MAX_PROBLEMS_KEPT],
    )


def _waits_for_play(now: datetime) -> bool:
    """Replaying every hand would slow the tables on a laptop."""
    recent = Check.objects.filter(finished_at__gt=now - MAX_DELAY_FOR_PLAY)
    return hooks.is_play_on() and recent.exists()
