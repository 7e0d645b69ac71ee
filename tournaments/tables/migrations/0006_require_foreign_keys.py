from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0005_foreign_keys_and_participants"),
        ("events", "0009_foreign_keys_and_round_entries"),
    ]

    operations = [
        migrations.RemoveField("table", "group"),
        migrations.AlterField(
            "table", "round", models.ForeignKey("events.round", models.PROTECT, related_name="tables")
        ),
        migrations.AlterField(
            "table",
            "tournament",
            models.ForeignKey("events.tournament", models.PROTECT, related_name="tables"),
        ),
        migrations.AddIndex(
            "table", models.Index(fields=["tournament"], condition=models.Q(closed=False), name="open_tables")
        ),
    ]
