import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import league.seasons.schemes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Night",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=60, unique=True)),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("game", models.CharField(max_length=20)),
                ("held_at", models.DateTimeField()),
                ("weight", models.DecimalField(decimal_places=3, default=1, max_digits=8)),
                ("buy_in", models.PositiveBigIntegerField(default=0)),
                ("field_size", models.PositiveIntegerField()),
            ],
            options={
                "ordering": ["held_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "starts_on",
                    models.DateField(default=django.utils.timezone.localdate, verbose_name="first day"),
                ),
                (
                    "scheme",
                    models.CharField(
                        choices=league.seasons.schemes.scheme_choices,
                        default="players_beaten",
                        max_length=20,
                        verbose_name="points",
                    ),
                ),
                (
                    "best_results",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Leave empty to count every result.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="best results that count",
                    ),
                ),
                (
                    "least_played",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="Whoever has played fewer is listed without a place.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="tournaments needed for a place",
                    ),
                ),
                ("closed_at", models.DateTimeField(editable=False, null=True, verbose_name="closed")),
            ],
            options={
                "verbose_name": "season",
                "verbose_name_plural": "seasons",
                "ordering": ["-starts_on", "-id"],
            },
        ),
        migrations.CreateModel(
            name="MatchRank",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("match", models.PositiveIntegerField()),
                ("rank", models.PositiveIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="match_ranks",
                        to="players.player",
                    ),
                ),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="match_ranks",
                        to="seasons.night",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="night",
            name="season",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="nights",
                to="seasons.season",
            ),
        ),
        migrations.CreateModel(
            name="ClosingLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveIntegerField(null=True)),
                ("points", models.TextField()),
                ("scores", models.JSONField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="closing_lines",
                        to="players.player",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="closing_lines",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveIntegerField()),
                ("shared_by", models.PositiveIntegerField(default=1)),
                ("chips_won", models.BigIntegerField(default=0)),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="seasons.night",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("night", "player"), name="one_result_a_night")
                ],
            },
        ),
    ]
