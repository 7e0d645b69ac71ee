"""From the clock on the club's wall to UTC."""

from datetime import UTC, datetime, tzinfo

YEARS = range(2000, 2200)


def from_wall_clock(naive: datetime, zone: tzinfo) -> datetime:
    """A time that occurs twice is the first, and one that is skipped moves on by the gap."""
    # zoneinfo reads both kinds with the offset from before the change, which is just that rule.
    return naive.replace(tzinfo=zone, fold=0).astimezone(UTC)
