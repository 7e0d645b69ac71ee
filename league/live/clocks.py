"""Clocks that stop for a pause or an outage, and the heartbeat by which an outage is noticed."""

from datetime import datetime, timedelta
from typing import ClassVar

from django.db import models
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


class Clocked(models.Model):
    CLOCKS: ClassVar[tuple[str, ...]] = ()
    """The columns that hold running deadlines."""
    TURN_CLOCKS: ClassVar[tuple[str, ...]] = ()
    """Those of them that were last set at `clock_set_at`. The others may be older."""

    paused_at = models.DateTimeField(null=True, editable=False)
    clock_set_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    def stop_clocks(self, now: datetime, outage_start: datetime | None) -> None:
        if self.paused_at is None:
            if outage_start is not None:
                self.give_back(outage_start, now)
            self.paused_at = now

    def restart_clocks(self, now: datetime) -> None:
        if self.paused_at is not None:
            self._shift(self.CLOCKS, now - self.paused_at)
            self.paused_at = None
            self.clock_set_at = now

    def give_back(self, outage_start: datetime, now: datetime) -> None:
        """Extend each deadline by the part of the outage that it ran through.

        If the computer's clock was set back, the outage is negative and the deadlines move back too.
        """
        set_at = self.clock_set_at or outage_start
        set_after_clock_change = now - STALE_AFTER <= set_at <= now < outage_start
        if not set_after_clock_change:
            self._shift(self.TURN_CLOCKS, now - max(outage_start, set_at))
        self._shift(tuple(name for name in self.CLOCKS if name not in self.TURN_CLOCKS), now - outage_start)
        self.clock_set_at = now

    def _shift(self, clocks: tuple[str, ...], by: timedelta) -> None:
        for name in clocks:
            if (deadline := getattr(self, name)) is not None:
                setattr(self, name, deadline + by)
