from django.db import models


class Heartbeat(models.Model):
    """One row: when play was last known to be possible."""

    swept_at = models.DateTimeField(null=True)
    served_at = models.DateTimeField(null=True)
    """When a web process was last alive. Null where the site and the clocks are one process."""
    interrupted = models.BooleanField(default=False)
    """There was an outage, however short, for which the sweep has yet to extend the deadlines."""

    def __str__(self) -> str:
        return str(self.swept_at)


class Job(models.Model):
    """What is left to do of a long write. See `league.live.jobs`."""

    class Kind(models.TextChoices):
        RATINGS = "ratings"
        SEASON_TABLE = "season_table"
        PAST_NIGHTS = "past_nights"
        ROSTER = "roster"
        FIGURES = "figures"

    kind = models.CharField(max_length=20, choices=Kind)
    key = models.CharField(max_length=20, blank=True)
    """The game, or the season's or the tournament's id, for the kinds that have one job for each."""
    arguments = models.JSONField()

    def __str__(self) -> str:
        return f"{self.kind} {self.key}".strip()
