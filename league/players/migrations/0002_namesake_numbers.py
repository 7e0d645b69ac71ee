from collections import defaultdict

import django.db.models.deletion
from django.db import migrations, models


def number_as_shown(apps, schema_editor):
    """Namesakes were numbered in the order of their ids."""
    members = apps.get_model("players", "Player").objects.filter(is_guest=False)
    for field in ("name", "nickname"):
        key, number, last = f"{field}_key", f"{field}_number", f"last_{field}_number"
        named = members.exclude(**{key: ""})
        named.update(**{number: 1, last: 1})
        groups = defaultdict(list)
        for pk, shared in named.order_by("pk").values_list("pk", key):
            groups[shared].append(pk)
        for group in groups.values():
            for place, pk in enumerate(group if len(group) > 1 else (), 1):
                members.filter(pk=pk).update(**{number: place, last: len(group)})


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="last_name_number",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="player",
            name="last_nickname_number",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="player",
            name="name_number",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="player",
            name="nickname_number",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.CreateModel(
            name="FormerName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                ("name_number", models.PositiveIntegerField()),
                ("nickname", models.CharField(blank=True, max_length=60)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("merged_id", models.PositiveBigIntegerField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_names",
                        to="players.player",
                    ),
                ),
            ],
        ),
        migrations.RunPython(number_as_shown, migrations.RunPython.noop),
    ]
