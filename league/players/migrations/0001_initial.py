import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import league.players.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="JoinRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150, verbose_name="name")),
                ("nickname", models.CharField(blank=True, max_length=60, verbose_name="nickname")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("phone", models.CharField(blank=True, max_length=40, verbose_name="phone")),
                (
                    "note",
                    models.CharField(blank=True, max_length=300, verbose_name="a word for the organiser"),
                ),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150, verbose_name="name")),
                ("nickname", models.CharField(blank=True, max_length=60, verbose_name="nickname")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("phone", models.CharField(blank=True, max_length=40, verbose_name="phone")),
                (
                    "joined",
                    models.DateField(default=django.utils.timezone.localdate, verbose_name="member since"),
                ),
                ("retired", models.BooleanField(default=False, verbose_name="retired")),
                ("anonymised", models.BooleanField(default=False, editable=False)),
                ("is_bot", models.BooleanField(default=False, editable=False)),
                ("is_guest", models.BooleanField(default=False, editable=False)),
                (
                    "link_token",
                    models.CharField(
                        default=league.players.models.new_link_token,
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("label", models.CharField(editable=False, max_length=230)),
                ("full_label", models.CharField(editable=False, max_length=230, verbose_name="player")),
                ("name_key", models.TextField(db_index=True, editable=False)),
                ("nickname_key", models.TextField(db_index=True, editable=False)),
                ("label_key", models.TextField(editable=False)),
                ("search_key", models.TextField(editable=False)),
            ],
            options={
                "verbose_name": "player",
                "verbose_name_plural": "players",
                "ordering": ["label_key", "pk"],
            },
        ),
        migrations.CreateModel(
            name="WrongCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("against", models.CharField(db_index=True, max_length=80)),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined"),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="logins",
                        to="players.player",
                        verbose_name="player",
                    ),
                ),
            ],
            options={
                "verbose_name": "staff account",
                "verbose_name_plural": "staff",
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Club",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="club name")),
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("ru", "Русский")],
                        default="en",
                        max_length=8,
                        verbose_name="language",
                    ),
                ),
                ("time_zone", models.CharField(default="UTC", max_length=64, verbose_name="time zone")),
                (
                    "nicknames_only",
                    models.BooleanField(
                        default=False,
                        help_text="Only staff see real names. A player with no nickname is shown by a number.",
                        verbose_name="show nicknames only",
                    ),
                ),
                (
                    "members_only",
                    models.BooleanField(
                        default=False,
                        help_text="Nobody sees any page without signing in.",
                        verbose_name="members only",
                    ),
                ),
                (
                    "open_to_requests",
                    models.BooleanField(
                        default=False,
                        help_text="An organiser approves each request.",
                        verbose_name="visitors may ask to join",
                    ),
                ),
                (
                    "welcome_chips",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Club chips for a new member, so that a walk-in can pay a buy-in.",
                        validators=[django.core.validators.MaxValueValidator(1000000000)],
                        verbose_name="welcome chips",
                    ),
                ),
                (
                    "pay_automatically",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise the treasurer confirms each tournament's prizes.",
                        verbose_name="pay prizes automatically",
                    ),
                ),
                (
                    "dispute_hours",
                    models.PositiveIntegerField(
                        default=48,
                        help_text="Counted from the end of the tournament.",
                        validators=[django.core.validators.MaxValueValidator(8760)],
                        verbose_name="hours to open a dispute",
                    ),
                ),
                (
                    "referees_may_play",
                    models.BooleanField(
                        default=False,
                        help_text="For a small club with nobody else to ask.",
                        verbose_name="referees may rule on tournaments that they play in",
                    ),
                ),
            ],
            options={
                "verbose_name": "club",
                "verbose_name_plural": "club settings",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_club")],
            },
        ),
        migrations.CreateModel(
            name="DeskCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digits", models.CharField(max_length=8)),
                ("expires_at", models.DateTimeField(db_index=True)),
                ("wrong_tries", models.PositiveSmallIntegerField(default=0)),
                ("used_at", models.DateTimeField(null=True)),
                ("ended_login", models.CharField(blank=True, db_index=True, max_length=128)),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="desk_codes",
                        to="players.player",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_staff", False)), fields=("player",), name="one_link_login_a_player"
            ),
        ),
    ]
