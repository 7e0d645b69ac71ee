from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from tournaments.api.protocol.access import ORGANISER, STAFF
from tournaments.api.protocol.fields import Input
from tournaments.api.protocol.operations import Call, operation
from tournaments.api.resources.tournaments import SETTINGS, TournamentSettings
from tournaments.events.models import Series as SeriesRow
from tournaments.events.models import Tournament
from tournaments.events.series import changing


class NightSettings(TournamentSettings):
    class Meta:
        model = Tournament
        fields = [name for name in SETTINGS if name not in ("name", "starts_at")]


class Series(s.Serializer):
    id = s.IntegerField()
    name = s.CharField()
    repeat = s.ChoiceField(SeriesRow.Repeat.values)
    first_day = s.DateField()
    last_day = s.DateField(allow_null=True)
    time = s.CharField(help_text="On the club's clock, such as `19:00:00`.")
    weeks_ahead = s.IntegerField()
    ended = s.BooleanField()


class NewSeries(Input, s.ModelSerializer):
    settings = NightSettings()

    class Meta:
        model = SeriesRow
        fields = ["name", "repeat", "first_day", "last_day", "time", "weeks_ahead", "settings"]


@operation(STAFF, lists=Series)
def list_series(call: Call) -> QuerySet[SeriesRow]:
    """The rules by which tournaments come round."""
    return SeriesRow.objects.order_by("pk")


@operation(ORGANISER, takes=NewSeries, gives=Series, creates=True)
def start_series(call: Call) -> SeriesRow:
    """Start a series. Its first nights are scheduled at once."""
    return changing.start_series(by=call.by, **call.body)


@operation(ORGANISER, gives=Series)
def end_series(call: Call, series_id: int) -> SeriesRow:
    """Make no more nights, and drop those ahead that nobody has entered."""
    changing.end_series(get_object_or_404(SeriesRow, pk=series_id), by=call.by)
    return SeriesRow.objects.get(pk=series_id)
