from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tournaments.events.models.tournament import Tournament, between


class Series(models.Model):
    """Tournaments that repeat on a schedule, at a fixed time in the club's time zone."""

    class Repeat(models.TextChoices):
        WEEKLY = "weekly", _("Every week")
        FORTNIGHTLY = "fortnightly", _("Every two weeks")
        MONTHLY_DATE = "monthly_date", _("Every month, on the same date")
        MONTHLY_WEEKDAY = "monthly_weekday", _("Every month, on the same weekday (the second Friday, say)")
        MONTHLY_LAST = "monthly_last", _("Every month, on the last such weekday (the last Friday, say)")

    name = models.CharField(_("name"), max_length=100)
    repeat = models.CharField(_("how often"), max_length=16, choices=Repeat, default=Repeat.WEEKLY)
    first_day = models.DateField(_("first night"))
    """It also gives the rule its weekday, its date, or its week of the month."""
    time = models.TimeField(_("start time"))
    last_day = models.DateField(
        _("last day"), null=True, blank=True, help_text=_("Leave it empty to go on until you end it.")
    )
    weeks_ahead = models.PositiveSmallIntegerField(
        _("weeks ahead"),
        default=5,
        validators=between(1, 52),
        help_text=_("How long before a night it appears in the calendar and takes entries."),
    )
    settings = models.JSONField(default=dict, blank=True, encoder=DjangoJSONEncoder)
    """What each night is scheduled with."""
    ended = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = pgettext_lazy("one", "series")
        verbose_name_plural = pgettext_lazy("many", "series")

    def __str__(self) -> str:
        return self.name


class SeriesNight(models.Model):
    """A day of a series that has been scheduled or skipped, so that it is never made twice."""

    series = models.ForeignKey(Series, models.PROTECT, related_name="nights")
    day = models.DateField()
    """The day that the schedule gives, even if the night was moved."""
    tournament = models.OneToOneField(Tournament, models.PROTECT, null=True, related_name="series_night")
    """None if it was skipped before it was made."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series", "day"], name="one_night_a_day")]

    def __str__(self) -> str:
        return f"{self.series} · {self.day}"

    @property
    def is_skipped(self) -> bool:
        return self.tournament is None or self.tournament.status == Tournament.Status.CANCELLED
