"""Let nights ahead follow the open season, date results by their real start, and number revisions."""

from importlib import import_module

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models.functions import Coalesce, Now


def free_nights_ahead(apps: Apps, _editor: object) -> None:
    tournaments = apps.get_model("events", "Tournament").objects
    tournaments.filter(season=None).update(season_chosen=True)
    tournaments.filter(status="scheduled", season__closed_at__isnull=False).update(season=None)


def date_results_by_their_start(apps: Apps, editor: object) -> None:
    nights = apps.get_model("seasons", "Night").objects
    in_order = nights.order_by("game", "held_at", "pk").values_list("pk", flat=True)
    before = list(in_order.all())
    started = (
        apps.get_model("events", "Tournament").objects.filter(status="finished").exclude(started_at=None)
    )
    for pk, started_at in list(started.values_list("pk", "started_at")):
        nights.filter(source=f"tournament:{pk}").update(held_at=started_at)
    if list(in_order.all()) != before:
        import_module("league.seasons.migrations.0002_rate_ties_fairly").rate_again(apps, editor)


def join_events(apps: Apps, _editor: object) -> None:
    """A skipped night that was held after all left a cancelled one with the same name and time."""
    tournaments = apps.get_model("events", "Tournament").objects
    tournaments.update(revised_at=Coalesce("finished_at", "started_at", Now()))
    tournaments.exclude(status="scheduled").update(revision=1)
    skipped = tournaments.filter(status="cancelled", series_night=None).order_by("pk")
    for pk, name, starts_at in list(skipped.values_list("pk", "name", "starts_at")):
        later = tournaments.filter(pk__gt=pk, name=name, starts_at=starts_at, event_id=None)
        if later.filter(series_night__isnull=False).exists():
            later.update(event_id=pk, revision=models.F("revision") + 2)


class Migration(migrations.Migration):
    dependencies = [("events", "0005_season_choice_and_revisions"), ("seasons", "0002_rate_ties_fairly")]
    operations = [
        migrations.RunPython(free_nights_ahead, migrations.RunPython.noop),
        migrations.RunPython(date_results_by_their_start, migrations.RunPython.noop),
        migrations.RunPython(join_events, migrations.RunPython.noop),
    ]
