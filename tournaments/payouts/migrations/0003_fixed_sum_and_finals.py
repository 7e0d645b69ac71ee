import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0019_venue_and_description"),
        ("payouts", "0002_initial"),
        ("seasons", "0007_awards"),
    ]

    operations = [
        migrations.AddField(
            model_name="seasonpool",
            name="added_chips",
            field=models.PositiveIntegerField(
                blank=True,
                default=0,
                help_text="Added by the club: these chips are newly issued when the treasurer pays the prizes.",
                validators=[django.core.validators.MaxValueValidator(1000000000)],
                verbose_name="fixed sum",
            ),
        ),
        migrations.CreateModel(
            name="SeasonFinal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="finals",
                        to="seasons.season",
                    ),
                ),
                (
                    "tournament",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="season_final",
                        to="events.tournament",
                    ),
                ),
            ],
        ),
    ]
