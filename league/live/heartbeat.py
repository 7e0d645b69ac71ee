"""Whether the clocks may run. They stop when the sweep does, or when no web process is alive."""

from datetime import datetime, timedelta

from django.db.models import Case, F, When
from django.utils import timezone

from league.live.models import Heartbeat

STALE_AFTER = timedelta(seconds=4)
WEB_BEAT_INTERVAL = timedelta(seconds=0.5)
MISSED_AFTER = timedelta(seconds=2)


def read_heartbeat() -> Heartbeat:
    return Heartbeat.objects.first() or Heartbeat(pk=1)


def is_stale(beat: datetime, now: datetime) -> bool:
    """A beat that is dated ahead was made before the computer's clock was set back."""
    return abs(now - beat) > STALE_AFTER


def last_alive(heartbeat: Heartbeat) -> datetime | None:
    if heartbeat.swept_at is None or heartbeat.served_at is None:
        return heartbeat.swept_at
    return min(heartbeat.swept_at, heartbeat.served_at)


def outage_start(now: datetime) -> datetime | None:
    """When the present outage began; None if there is none, or if the clocks have never run.

    Setting the computer's clock counts as an outage. If it was set back, the outage began after `now`.
    """
    heartbeat = read_heartbeat()
    if heartbeat.swept_at is not None and heartbeat.swept_at - now > STALE_AFTER:
        return heartbeat.swept_at
    alive = last_alive(heartbeat)
    return alive if alive is not None and (heartbeat.interrupted or is_stale(alive, now)) else None


def served_until(moment: datetime) -> bool:
    """Whether a web process was taking moves until that moment, with no outage still to be given back."""
    heartbeat = read_heartbeat()
    if heartbeat.interrupted and heartbeat.swept_at:
        return False
    return heartbeat.served_at is None or heartbeat.served_at >= moment


def record_web_heartbeat(*, separate_workers: bool, after_gap: bool = False) -> None:
    """Called twice a second if the workers are separate processes, and otherwise once at the start."""
    now = timezone.now()
    served_at = now if separate_workers else None
    missed = Case(When(served_at__lt=now - MISSED_AFTER, then=True), default=F("interrupted"))
    interrupted = True if after_gap or not separate_workers else missed
    if not Heartbeat.objects.filter(pk=1).update(served_at=served_at, interrupted=interrupted):
        Heartbeat.objects.get_or_create(pk=1, defaults={"served_at": served_at})
