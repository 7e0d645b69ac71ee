from django.db import migrations


def find_finals(apps, schema_editor):
    """Until now only the audit trail said which tournament was a season's final."""
    entries = apps.get_model("audit", "AuditEntry").objects.filter(act="Entered a season's finalists")
    season_of = {entry.subject_id: entry.details.get("season") for entry in entries.order_by("pk")}
    seasons = apps.get_model("seasons", "Season").objects.in_bulk()
    for tournament in apps.get_model("events", "Tournament").objects.filter(pk__in=season_of):
        if season := seasons.get(season_of[tournament.pk]):
            apps.get_model("payouts", "SeasonFinal").objects.create(season=season, tournament=tournament)
            apps.get_model("seasons", "Night").objects.filter(pk=tournament.night_id).update(is_final=True)


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial"), ("payouts", "0003_fixed_sum_and_finals")]

    operations = [migrations.RunPython(find_finals, migrations.RunPython.noop)]
