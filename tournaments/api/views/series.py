from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from tournaments.api.fields import InputSerializer
from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ORGANISER, STAFF
from tournaments.api.views.tournaments import SETTINGS, TournamentSettingsSerializer
from tournaments.events.models import Series as SeriesRow
from tournaments.events.models import Tournament
from tournaments.events.series import lifecycle


class NightSettingsSerializer(TournamentSettingsSerializer):
    class Meta:
        model = Tournament
        fields = [name for name in SETTINGS if name not in ("name", "starts_at")]


class SeriesSerializer(s.Serializer):
    id = s.IntegerField()
    name = s.CharField()
    repeat = s.ChoiceField(SeriesRow.Repeat.values)
    first_day = s.DateField()
    last_day = s.DateField(allow_null=True)
    time = s.CharField(help_text="On the club's clock, such as `19:00:00`.")
    weeks_ahead = s.IntegerField()
    ended = s.BooleanField()


class NewSeriesSerializer(InputSerializer, s.ModelSerializer):
    settings = NightSettingsSerializer()

    class Meta:
        model = SeriesRow
        fields = ["name", "repeat", "first_day", "last_day", "time", "weeks_ahead", "settings"]


@operation(STAFF, lists=SeriesSerializer)
def list_series(call: Call) -> QuerySet[SeriesRow]:
    """The rules by which tournaments come round."""
    return SeriesRow.objects.order_by("pk")


@operation(ORGANISER, takes=NewSeriesSerializer, gives=SeriesSerializer, creates=True)
def start_series(call: Call) -> SeriesRow:
    """Start a series. Its first nights are scheduled at once."""
    return lifecycle.start_series(by=call.by, **call.body)


@operation(ORGANISER, gives=SeriesSerializer)
def end_series(call: Call, series_id: int) -> SeriesRow:
    """Make no more nights, and drop those ahead that nobody has entered."""
    lifecycle.end_series(get_object_or_404(SeriesRow, pk=series_id), by=call.by)
    return SeriesRow.objects.get(pk=series_id)
