import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0007_club_look"),
        ("seasons", "0006_name_points_carried_over"),
    ]

    operations = [
        migrations.AddField(
            model_name="night",
            name="awaits_awards",
            # True for the nights that are there already.
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="night", name="awaits_awards", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="night",
            name="is_final",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Award",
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
                            ("trikons", "Most trikons"),
                            ("bank", "Longest bank"),
                            ("comeback", "Best comeback"),
                            ("attendance", "Never missed a night"),
                        ],
                        max_length=20,
                    ),
                ),
                ("value", models.PositiveIntegerField()),
                ("night_id", models.BigIntegerField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="awards",
                        to="players.player",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="awards",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Feat",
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
                            ("trikons", "Most trikons"),
                            ("bank", "Longest bank"),
                            ("comeback", "Best comeback"),
                            ("attendance", "Never missed a night"),
                        ],
                        max_length=20,
                    ),
                ),
                ("value", models.PositiveIntegerField()),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="feats", to="seasons.night"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="feats", to="players.player"
                    ),
                ),
            ],
        ),
    ]
