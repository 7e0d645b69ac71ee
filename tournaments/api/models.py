from django.db import models
from django.utils import timezone

from league.players.models import User
from league.players.restored_secrets import digest_of


class Token(models.Model):
    """Lets a program act as one login. The secret itself is shown once and never stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    """The secret's last characters, to tell tokens apart by."""
    login_hash = models.CharField(max_length=64)
    """As it was when the token was made. A new password, or revoking a player's link, ends the token."""
    read_only = models.BooleanField(default=False)
    made_at = models.DateTimeField(default=timezone.now)
    used_on = models.DateField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def works(self) -> bool:
        return (
            self.revoked_at is None
            and may_hold_tokens(self.user)
            and self.login_hash == login_hash_of(self.user)
        )


def login_hash_of(user: User) -> str:
    return digest_of(f"{user.password}:{None if user.is_staff else user.player_id}")


def may_hold_tokens(user: User) -> bool:
    player = user.player
    return user.is_active and (
        user.is_staff or not (player is None or player.retired or not player.is_member)
    )
