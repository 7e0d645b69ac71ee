from typing import Any

from django.db import migrations, models


def mark_nights(apps: Any, schema_editor: Any) -> None:
    apps.get_model("seasons", "Night").objects.exclude(source__startswith="past:").update(played_on_site=True)
    if schema_editor.connection.vendor == "postgresql":
        # It alters no table that has checks pending.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("seasons", "0004_check_year")]

    operations = [
        migrations.AddField("night", "played_on_site", models.BooleanField(default=False)),
        migrations.RunPython(mark_nights),
        migrations.RemoveField("night", "source"),
    ]
