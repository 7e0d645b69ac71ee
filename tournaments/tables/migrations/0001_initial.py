import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ledger", "0001_initial"),
        ("players", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Hand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(verbose_name="hand")),
                ("record", models.JSONField()),
                ("players", models.JSONField()),
                ("dealer_reason", models.CharField(max_length=30)),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                ("stacks", models.JSONField(null=True)),
                (
                    "dealer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="players.player"
                    ),
                ),
                (
                    "posting",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hand",
                        to="ledger.posting",
                    ),
                ),
            ],
            options={
                "verbose_name": "hand",
                "verbose_name_plural": "hands",
            },
        ),
        migrations.CreateModel(
            name="HandSeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.account"
                    ),
                ),
                (
                    "hand",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="seats", to="tables.hand"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hand_seats",
                        to="players.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sitter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reserve_ms", models.PositiveIntegerField()),
                ("timeouts", models.PositiveSmallIntegerField(default=0)),
                ("away", models.BooleanField(default=False)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sitters",
                        to="players.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("paused_at", models.DateTimeField(editable=False, null=True)),
                ("clock_set_at", models.DateTimeField(editable=False, null=True)),
                ("game", models.CharField(max_length=20)),
                ("number", models.PositiveIntegerField(verbose_name="table")),
                ("label", models.CharField(max_length=200)),
                ("group", models.CharField(db_index=True, max_length=40)),
                ("chairs", models.PositiveSmallIntegerField()),
                ("real_cards", models.BooleanField(default=False)),
                ("turn_seconds", models.PositiveIntegerField()),
                ("gap_seconds", models.FloatField()),
                ("version", models.PositiveIntegerField(default=0)),
                ("turn_version", models.PositiveIntegerField(default=0)),
                ("record", models.JSONField(null=True)),
                ("players", models.JSONField(default=list)),
                ("hands_dealt", models.PositiveIntegerField(default=0)),
                ("hands_planned", models.PositiveIntegerField(null=True)),
                ("closed", models.BooleanField(default=False)),
                ("paused_alone", models.BooleanField(default=False)),
                ("paused_with_all", models.BooleanField(default=False)),
                ("turn_ends_at", models.DateTimeField(null=True)),
                ("deadline", models.DateTimeField(null=True)),
                ("bot_at", models.DateTimeField(null=True)),
                ("next_deal_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                ("deserted_at", models.DateTimeField(null=True)),
                (
                    "hand",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.hand",
                    ),
                ),
                (
                    "last_hand",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.hand",
                    ),
                ),
                (
                    "pot",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.account"
                    ),
                ),
            ],
            options={
                "verbose_name": "table",
                "verbose_name_plural": "tables",
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.account"
                    ),
                ),
                (
                    "sitter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="seat", to="tables.sitter"
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="seats", to="tables.table"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="hand",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="hands", to="tables.table"
            ),
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("seat", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=12)),
                ("amount", models.BigIntegerField(null=True)),
                (
                    "how",
                    models.CharField(
                        choices=[
                            ("chosen", "Chosen"),
                            ("timeout", "Time ran out"),
                            ("away", "Made while away"),
                        ],
                        max_length=8,
                    ),
                ),
                ("key", models.CharField(max_length=64, null=True)),
                ("version", models.PositiveIntegerField()),
                ("at", models.DateTimeField()),
                (
                    "hand",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="moves",
                        to="tables.hand",
                    ),
                ),
                (
                    "sitter",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="moves",
                        to="tables.sitter",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("hand", "number"), name="moves_in_order"),
                    models.UniqueConstraint(fields=("sitter", "key"), name="one_move_for_a_key"),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(condition=models.Q(("closed", False)), fields=["group"], name="open_tables"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("table", "position"), name="one_to_a_chair"),
        ),
        migrations.AddConstraint(
            model_name="hand",
            constraint=models.UniqueConstraint(fields=("table", "number"), name="hands_in_order"),
        ),
    ]
