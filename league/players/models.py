from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class Club(models.Model):
    """The one club of this installation. Its row exists once the first start is done."""

    name = models.CharField(_("club name"), max_length=100)
    language = models.CharField(_("language"), max_length=8, choices=settings.LANGUAGES, default="en")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("club")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_club")]

    def __str__(self) -> str:
        return self.name


class Player(models.Model):
    name = models.CharField(_("name"), max_length=150)
    nickname = models.CharField(_("nickname"), max_length=60, blank=True)
    email = models.EmailField(_("e-mail"), blank=True)
    phone = models.CharField(_("phone"), max_length=40, blank=True)
    label = models.CharField(max_length=230, editable=False)
    """What every list shows: the name, with whatever it takes to tell namesakes apart."""
    is_bot = models.BooleanField(default=False, editable=False)
    """The clock makes this player's moves."""
    is_guest = models.BooleanField(default=False, editable=False)
    """Exists only for a practice table, and is in no list of members."""

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        return self.label


class User(AbstractUser):
    """A login.

    A member of staff who also plays has two, so that a printed sign-in card never opens the admin.
    """

    player = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="logins", verbose_name=_("player")
    )
