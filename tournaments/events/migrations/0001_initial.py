from decimal import Decimal

import django.core.serializers.json
import django.core.validators
from django.db import migrations, models

import tournaments.events.models.tournament


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Adjustment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("waiting", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="AdjustmentLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("moved", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=200)),
                ("made_at", models.DateTimeField()),
                ("shown", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("entered", "Entered"),
                            ("waiting", "On the waiting list"),
                            ("cancelled", "Cancelled"),
                            ("no_show", "Did not check in"),
                            ("withdrawn", "Withdrew"),
                            ("out", "Out"),
                        ],
                        default="entered",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("entered_at", models.DateTimeField()),
                ("checked_in", models.BooleanField(default=False, verbose_name="checked in")),
                ("disqualified", models.BooleanField(default=False)),
                ("rebuys", models.PositiveSmallIntegerField(default=0)),
                ("out_order", models.BigIntegerField(null=True)),
                ("out_stack", models.BigIntegerField(default=0)),
            ],
            options={
                "verbose_name": "entry",
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="KeepApart",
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
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                    ),
                ),
                ("amount", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("is_final", models.BooleanField(default=False)),
                ("seating", models.JSONField(default=list)),
                ("byes", models.JSONField(default=list)),
                ("set_time", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "round",
                "verbose_name_plural": "rounds",
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Scorer",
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
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "repeat",
                    models.CharField(
                        choices=[
                            ("weekly", "Every week"),
                            ("fortnightly", "Every two weeks"),
                            ("monthly_date", "Every month, on the same date"),
                            ("monthly_weekday", "Every month, on the same weekday (the second Friday, say)"),
                            ("monthly_last", "Every month, on the last such weekday (the last Friday, say)"),
                        ],
                        default="weekly",
                        max_length=16,
                        verbose_name="how often",
                    ),
                ),
                ("first_day", models.DateField(verbose_name="first night")),
                ("time", models.TimeField(verbose_name="start time")),
                (
                    "last_day",
                    models.DateField(
                        blank=True,
                        help_text="Leave it empty to go on until you end it.",
                        null=True,
                        verbose_name="last day",
                    ),
                ),
                (
                    "weeks_ahead",
                    models.PositiveSmallIntegerField(
                        default=5,
                        help_text="How long before a night it appears in the calendar and takes entries.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(52),
                        ],
                        verbose_name="weeks ahead",
                    ),
                ),
                (
                    "settings",
                    models.JSONField(
                        blank=True, default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder
                    ),
                ),
                ("ended", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "series",
                "verbose_name_plural": "series",
            },
        ),
        migrations.CreateModel(
            name="SeriesNight",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
            ],
        ),
        migrations.CreateModel(
            name="Sitting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("left", models.BooleanField(default=False)),
                ("all_timed_out", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="TableResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("proposed", "Waiting for a second player"),
                            ("counted", "Counted"),
                            ("replaced", "Replaced"),
                        ],
                        max_length=10,
                    ),
                ),
                ("stacks", models.JSONField()),
                ("difference", models.BigIntegerField(default=0)),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("entered_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("paused_at", models.DateTimeField(editable=False, null=True)),
                ("clock_set_at", models.DateTimeField(editable=False, null=True)),
                ("name", models.CharField(max_length=120, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("real", "Real"), ("rehearsal", "Rehearsal"), ("practice", "Practice")],
                        default="real",
                        editable=False,
                        max_length=10,
                    ),
                ),
                (
                    "weight",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("1"),
                        max_digits=5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="weight in the season",
                    ),
                ),
                ("starts_at", models.DateTimeField(db_index=True, verbose_name="start time")),
                (
                    "game",
                    models.CharField(
                        choices=tournaments.events.models.tournament.game_choices,
                        max_length=20,
                        verbose_name="game",
                    ),
                ),
                ("preset", models.CharField(blank=True, max_length=40, verbose_name="preset")),
                ("house_rules", models.JSONField(blank=True, default=dict, verbose_name="house rules")),
                (
                    "format",
                    models.CharField(
                        choices=[("rounds", "Rounds"), ("swiss", "Swiss"), ("knockout", "Knockout")],
                        default="rounds",
                        max_length=10,
                        verbose_name="format",
                    ),
                ),
                ("real_cards", models.BooleanField(default=False, verbose_name="played with real cards")),
                ("table_size", models.PositiveSmallIntegerField(default=4, verbose_name="table size")),
                (
                    "starting_chips",
                    models.PositiveIntegerField(
                        default=1000,
                        validators=[
                            django.core.validators.MinValueValidator(10),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="starting chips",
                    ),
                ),
                (
                    "round_count",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="rounds",
                    ),
                ),
                (
                    "hands_per_round",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=12,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="hands in a round",
                    ),
                ),
                (
                    "round_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="minutes in a round",
                    ),
                ),
                (
                    "break_seconds",
                    models.PositiveIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="break between rounds, seconds",
                    ),
                ),
                (
                    "turn_seconds",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                        verbose_name="seconds for a turn",
                    ),
                ),
                (
                    "reserve_seconds",
                    models.PositiveSmallIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                        verbose_name="reserve for each player, seconds",
                    ),
                ),
                (
                    "gap_seconds",
                    models.FloatField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="seconds between hands",
                    ),
                ),
                (
                    "scoring",
                    models.CharField(
                        choices=[("chips", "Chips won or lost"), ("place", "Place at the table")],
                        default="chips",
                        max_length=10,
                        verbose_name="scoring",
                    ),
                ),
                (
                    "absence_score",
                    models.IntegerField(
                        blank=True,
                        help_text="For a missed round. Leave it empty to give the lowest score of that round.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-1000000000),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="absence score",
                    ),
                ),
                ("tie_breaks", models.JSONField(blank=True, default=list, verbose_name="tie-breaks")),
                (
                    "final_table",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Leave it empty to have no final.",
                        null=True,
                        verbose_name="players at the final table",
                    ),
                ),
                ("levels", models.JSONField(blank=True, default=list, verbose_name="levels")),
                (
                    "level_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=10,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="minutes in a level",
                    ),
                ),
                (
                    "level_hands",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="hands in a level",
                    ),
                ),
                (
                    "open_until_level",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="last level for late entries and rebuys",
                    ),
                ),
                (
                    "max_rebuys",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="rebuys for each player",
                    ),
                ),
                (
                    "self_entry",
                    models.BooleanField(default=True, verbose_name="players may enter by themselves"),
                ),
                (
                    "max_entries",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                        verbose_name="limit on entries",
                    ),
                ),
                (
                    "check_in",
                    models.BooleanField(default=False, verbose_name="seat only those who have checked in"),
                ),
                (
                    "late_entry",
                    models.CharField(
                        choices=[
                            ("closed", "Only through the organiser"),
                            ("next_round", "From the next round"),
                            ("free_chair", "At once, if a chair is free"),
                        ],
                        default="next_round",
                        max_length=12,
                        verbose_name="late entry",
                    ),
                ),
                (
                    "buy_in",
                    models.PositiveIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="buy-in",
                    ),
                ),
                (
                    "fee",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The part of each buy-in and rebuy that the club keeps.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="club's fee",
                    ),
                ),
                (
                    "added_chips",
                    models.PositiveIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="chips added by the club",
                    ),
                ),
                (
                    "shares",
                    models.CharField(
                        blank=True,
                        help_text="Percentages by place, such as 50/30/20. Leave it empty to follow the size of the field.",
                        max_length=300,
                        verbose_name="prize shares",
                    ),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        default=tournaments.events.models.tournament.new_seed, editable=False
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("running", "In play"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="scheduled",
                        editable=False,
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "holdup",
                    models.CharField(
                        blank=True,
                        choices=[
                            (
                                "too_few",
                                "Fewer than two players are ready. Wait for more and start it, or cancel it.",
                            ),
                            (
                                "missed",
                                "The start was missed by more than ten minutes. Start it when you are ready.",
                            ),
                        ],
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("round_number", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("level", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("level_began_at_hand", models.PositiveIntegerField(default=0, editable=False)),
                ("hand_for_hand", models.BooleanField(default=False, editable=False)),
                ("started_at", models.DateTimeField(editable=False, null=True)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                ("disputes_until", models.DateTimeField(editable=False, null=True)),
                ("round_ends_at", models.DateTimeField(editable=False, null=True)),
                ("break_ends_at", models.DateTimeField(editable=False, null=True)),
                ("level_ends_at", models.DateTimeField(editable=False, null=True)),
                ("wake_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                ("settle_at", models.DateTimeField(db_index=True, editable=False, null=True)),
            ],
            options={
                "verbose_name": "tournament",
                "verbose_name_plural": "tournaments",
            },
        ),
    ]
