from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("ratings", "Ratings"),
                            ("season_table", "Season Table"),
                            ("past_nights", "Past Nights"),
                            ("roster", "Roster"),
                            ("figures", "Figures"),
                        ],
                        max_length=20,
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=20)),
                ("arguments", models.JSONField()),
            ],
        ),
    ]
