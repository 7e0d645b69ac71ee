from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tournaments.events.models.tournament import Tournament


class SignUpLink(models.Model):
    """Lets whoever has it enter one tournament as a guest. Revoking it deletes the row."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="sign_up_link")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.tournament)

    @property
    def token(self) -> str:
        """It is not stored, so no backup holds it."""
        which = f"{self.pk}:{self.tournament_id}:{int(self.made_at.timestamp())}"
        return salted_hmac("trikon.sign_up_link", which, algorithm="sha256").hexdigest()[:32]
