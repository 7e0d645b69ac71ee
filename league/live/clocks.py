"""The base of models whose deadlines stop during a pause, and are extended after an outage."""

from datetime import datetime, timedelta
from typing import ClassVar

from django.db import models

from league.live.heartbeat import STALE_AFTER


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
