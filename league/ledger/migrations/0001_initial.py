import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("issuer", "Chips issued"),
                            ("member", "Member's balance"),
                            ("merged", "Earlier record"),
                            ("house", "Club's own chips"),
                            ("pool", "Prize pool"),
                            ("stack", "Stack"),
                            ("pot", "Pot"),
                        ],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("chips", models.CharField(db_index=True, max_length=40)),
                ("label", models.CharField(blank=True, max_length=200)),
                ("balance", models.BigIntegerField(default=0, verbose_name="balance")),
                ("allowed_debt", models.PositiveBigIntegerField(default=0)),
            ],
            options={
                "verbose_name": "account",
                "verbose_name_plural": "accounts",
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("night", models.DateField(null=True, unique=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("hands", models.PositiveBigIntegerField(default=0)),
                ("transfers", models.PositiveBigIntegerField(default=0)),
                ("problem_count", models.PositiveBigIntegerField(default=0)),
                ("problems", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=120, unique=True)),
                ("label", models.CharField(max_length=500, verbose_name="label")),
                (
                    "at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="when"
                    ),
                ),
            ],
            options={
                "verbose_name": "posting",
                "verbose_name_plural": "postings",
            },
        ),
        migrations.CreateModel(
            name="Reversal",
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
            name="Transfer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField(verbose_name="amount")),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("opening", "Opening balance"),
                            ("welcome", "Welcome chips"),
                            ("issue", "Issued"),
                            ("take_back", "Taken back"),
                            ("move", "Moved"),
                            ("reversal", "Reversal"),
                            ("buy_in", "Buy-in"),
                            ("rebuy", "Rebuy"),
                            ("refund", "Refund"),
                            ("fee", "Club's fee"),
                            ("added", "Added by the club"),
                            ("prize", "Prize"),
                            ("unclaimed", "Pool with no winner"),
                            ("stack", "Starting chips"),
                            ("lost", "Lost in play"),
                            ("won", "Won in play"),
                            ("ruling", "Ruling"),
                        ],
                        max_length=12,
                        verbose_name="reason",
                    ),
                ),
            ],
            options={
                "verbose_name": "transfer",
                "verbose_name_plural": "transfers",
            },
        ),
    ]
