from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ORGANISER, STAFF
from tournaments.api.serializers import InputSerializer
from tournaments.api.views.tournaments import TournamentSettingsSerializer
from tournaments.events.models import Series, Tournament
from tournaments.events.scheduling import SETTINGS
from tournaments.events.series import lifecycle


class NightSettingsSerializer(TournamentSettingsSerializer):
    class Meta:
        model = Tournament
        fields = [name for name in SETTINGS if name not in ("name", "starts_at")]


class SeriesSerializer(s.Serializer):
    id = s.IntegerField()
    name = s.CharField()
    repeat = s.ChoiceField(Series.Repeat.values)
    first_day = s.DateField()
    last_day = s.DateField(allow_null=True)
    time = s.CharField(help_text="On the club's clock, such as `19:00:00`.")
    weeks_ahead = s.IntegerField()
    ended = s.BooleanField()


class NewSeriesSerializer(InputSerializer, s.ModelSerializer):
    settings = NightSettingsSerializer()

    class Meta:
        model = Series
        fields = ["name", "repeat", "first_day", "last_day", "time", "weeks_ahead", "settings"]


@operation(STAFF, response_item=SeriesSerializer)
def list_series(call: Call) -> QuerySet[Series]:
    """The rules by which tournaments come round."""
    return Series.objects.order_by("pk")


@operation(ORGANISER, request=NewSeriesSerializer, response=SeriesSerializer, creates=True)
def start_series(call: Call) -> Series:
    """Start a series. Its first nights are scheduled at once."""
    return lifecycle.start_series(by=call.by, **call.body)


@operation(ORGANISER, response=SeriesSerializer)
def end_series(call: Call, series_id: int) -> Series:
    """Make no more nights, and drop those ahead that nobody has entered."""
    lifecycle.end_series(get_object_or_404(Series, pk=series_id), by=call.by)
    return Series.objects.get(pk=series_id)
