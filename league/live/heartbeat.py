"""Whether the clocks may run. They stop when the sweep does, or when no web process is alive."""

from datetime import datetime, timedelta

from django.utils import timezone

from league.live.models import Heartbeat

STALE_AFTER = timedelta(seconds=4)


def read_heartbeat() -> Heartbeat:
    return Heartbeat.objects.filter(pk=1).first() or Heartbeat(pk=1)


def last_alive(heartbeat: Heartbeat) -> datetime | None:
    if heartbeat.swept_at is None or heartbeat.served_at is None:
        return heartbeat.swept_at
    return min(heartbeat.swept_at, heartbeat.served_at)


def outage_start(now: datetime) -> datetime | None:
    """When the present outage began; None if there is none, or if the clocks have never run."""
    alive = last_alive(read_heartbeat())
    return alive if alive is not None and now - alive > STALE_AFTER else None


def note_serving(*, apart_from_clocks: bool) -> None:
    """A web process calls this every second if the clocks run elsewhere, and otherwise once, at its start."""
    served_at = timezone.now() if apart_from_clocks else None
    if not Heartbeat.objects.filter(pk=1).update(served_at=served_at):
        Heartbeat.objects.get_or_create(pk=1, defaults={"served_at": served_at})
