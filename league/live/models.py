from django.db import models


class Heartbeat(models.Model):
    """One row: when play was last known to be possible."""

    swept_at = models.DateTimeField(null=True)
    served_at = models.DateTimeField(null=True)
    """When a web process was last alive. Null where the site and the clocks are one process."""
    interrupted = models.BooleanField(default=False)
    """The site is back from a gap, however short, that the sweep has yet to give back."""

    def __str__(self) -> str:
        return str(self.swept_at)
