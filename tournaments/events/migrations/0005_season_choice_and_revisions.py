import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("events", "0004_table_moves")]
    operations = [
        migrations.AddField(
            "tournament", "season_chosen", models.BooleanField(default=False, editable=False)
        ),
        migrations.AddField(
            "tournament", "event_id", models.PositiveBigIntegerField(db_index=True, editable=False, null=True)
        ),
        migrations.AddField("tournament", "revision", models.PositiveIntegerField(default=0, editable=False)),
        migrations.AddField(
            "tournament",
            "revised_at",
            models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
    ]
