from django.db import models

from tournaments.events.models import Tournament


class Failure(models.Model):
    """A due row whose task keeps failing. It is tried less and less often, and holds up no other."""

    task = models.CharField(max_length=80)
    row_id = models.BigIntegerField()
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="failures")
    error = models.CharField(max_length=100)
    """The exception's class only, since its message could hold a card."""
    count = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "row_id"], name="one_failure_for_a_row")]

    def __str__(self) -> str:
        return f"{self.task}({self.row_id}): {self.error}"
