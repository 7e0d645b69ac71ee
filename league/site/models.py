from django.db import models
from django.utils import timezone


class SignInAttempt(models.Model):
    """A password that was wrong, or is being checked. Both keys are digests."""

    account = models.CharField(max_length=64, db_index=True)
    source = models.CharField(max_length=64)
    known_browser = models.BooleanField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return str(self.at)
