from django.db import models


class DeskCode(models.Model):
    """A short code from the desk that moves a player to another device."""

    player = models.ForeignKey("players.Player", models.CASCADE, related_name="desk_codes")
    digits = models.CharField(max_length=8)
    issued_by = models.ForeignKey("players.User", models.PROTECT, null=True, related_name="+")
    expires_at = models.DateTimeField(db_index=True)
    wrong_tries = models.PositiveSmallIntegerField(default=0)
    used_at = models.DateTimeField(null=True)
    ended_login = models.CharField(max_length=128, blank=True, db_index=True)
    """What the sessions that it ended still hold, by which their devices can be told why."""

    def __str__(self) -> str:
        return f"{self.player} · {self.expires_at}"


class WrongCode(models.Model):
    """A recent wrong guess, counted against a device or against the card that it was aimed at."""

    against = models.CharField(max_length=80, db_index=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.against


class RestoredSecret(models.Model):
    """The hash of something that people held when a backup was made, by which it works after a restore."""

    class Kind(models.TextChoices):
        CARD = "card"
        CALENDAR = "calendar"
        EVENT_IDS = "event_ids"

    kind = models.CharField(max_length=10, choices=Kind, db_index=True)
    digest = models.CharField(max_length=64, unique=True)
    digits_hash = models.CharField(max_length=200, blank=True)
    player = models.ForeignKey("players.Player", models.CASCADE, null=True, related_name="restored_cards")
    user = models.ForeignKey("players.User", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.kind
