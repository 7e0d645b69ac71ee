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
                ("is_rehearsal", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "past night",
                "verbose_name_plural": "past nights",
                "ordering": ["held_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="RatingLock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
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
                    "place_points",
                    models.CharField(
                        blank=True,
                        help_text="For the fixed table: first place first, such as 10/7/5/3/1.",
                        max_length=1000,
                        validators=[league.seasons.schemes.check_place_points],
                        verbose_name="points by place",
                    ),
                ),
                (
                    "turning_up_points",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        default=0,
                        help_text="For the fixed table: added for everyone who has a place.",
                        max_digits=8,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="points for turning up",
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
            name="Figures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("counts", models.JSONField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="figures",
                        to="players.player",
                    ),
                ),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="figures",
                        to="seasons.night",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("matches", models.PositiveIntegerField()),
                ("change", models.IntegerField()),
                ("game", models.CharField(max_length=20)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RatingStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("matches", models.PositiveIntegerField()),
                ("change", models.IntegerField()),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rating_steps",
                        to="seasons.night",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rating_steps",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="OpeningPoints",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.DecimalField(decimal_places=4, max_digits=14, verbose_name="points")),
                (
                    "played",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="They count towards the number needed for a place.",
                        validators=[django.core.validators.MaxValueValidator(1000)],
                        verbose_name="tournaments played",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="opening_points",
                        to="players.player",
                        verbose_name="player",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="opening_points",
                        to="seasons.season",
                        verbose_name="season",
                    ),
                ),
            ],
            options={
                "verbose_name": "opening points",
                "verbose_name_plural": "opening points",
            },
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
            name="TableLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveIntegerField(null=True)),
                ("movement", models.IntegerField(null=True)),
                ("total", models.TextField()),
                ("opening", models.TextField()),
                ("played", models.PositiveIntegerField()),
                ("wins", models.PositiveIntegerField()),
                ("scores", models.JSONField()),
                ("latest", models.JSONField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="table_lines",
                        to="players.player",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lines", to="seasons.season"
                    ),
                ),
            ],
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
            options={
                "indexes": [
                    models.Index(fields=["night", "match", "player", "rank"], name="ranks_of_a_match")
                ],
            },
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
