from django.db import models
from django.utils.translation import gettext_lazy as _

from tournaments.events.models.tournament import MAX_CHIPS, between


class OpenTableLimits(models.Model):
    """What the club allows at open tables. Until the organiser changes it there is no row."""

    max_stake = models.PositiveIntegerField(
        _("highest stake"),
        default=50,
        validators=between(1, 1_000_000),
        help_text=_("The ante in Seka, and the smallest stake in Bank."),
    )
    min_chips = models.PositiveIntegerField(
        _("fewest chips to sit down with"), default=100, validators=between(1, MAX_CHIPS)
    )
    max_chips = models.PositiveIntegerField(
        _("most chips to sit down with"),
        default=1000,
        validators=between(1, MAX_CHIPS),
        help_text=_("Nobody can buy a larger stack than this, though they may win one."),
    )
    max_tables = models.PositiveSmallIntegerField(
        _("most tables at once"), default=5, validators=between(1, 50)
    )
    tell_groups = models.BooleanField(
        _("tell the club's groups when a table opens"),
        default=False,
        help_text=_("In the groups that are set up under Messages. A members-only club posts nothing."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("limits of open tables")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_row_of_limits")]

    def __str__(self) -> str:
        return str(self._meta.verbose_name)
