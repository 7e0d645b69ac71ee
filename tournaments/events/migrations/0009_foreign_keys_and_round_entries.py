"""A tournament points to its night and its pool, and `Sitting` becomes `RoundEntry`."""

from typing import Any

from django.db import migrations, models
from django.db.models.functions import Cast, Concat


def link_tournaments(apps: Any, schema_editor: Any) -> None:
    def named(app: str, model: str, field: str, prefix: str) -> models.Subquery:
        name = Concat(models.Value(prefix), Cast(models.OuterRef("pk"), models.CharField()))
        return models.Subquery(apps.get_model(app, model).objects.filter(**{field: name}).values("pk"))

    apps.get_model("events", "Tournament").objects.update(
        night=named("seasons", "Night", "source", "tournament:"),
        pool=named("ledger", "Account", "key", "pool:"),
    )
    if schema_editor.connection.vendor == "postgresql":
        # It indexes no table that has checks pending.
        schema_editor.connection.check_constraints()


def link(to: str) -> models.OneToOneField:
    return models.OneToOneField(to, models.PROTECT, null=True, editable=False, related_name="tournament")


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0008_keep_finished_results"),
        ("seasons", "0004_check_year"),
        ("tables", "0005_foreign_keys_and_participants"),
    ]
    run_before = [("seasons", "0005_played_on_site")]

    operations = [
        migrations.RemoveField("round", "tables"),
        migrations.RenameField("entry", "sitter", "participant"),
        migrations.RemoveConstraint("sitting", "one_sitting_in_a_round"),
        migrations.RenameModel("Sitting", "RoundEntry"),
        migrations.RenameField("tablemove", "sitting", "round_entry"),
        migrations.AddConstraint(
            "roundentry", models.UniqueConstraint(fields=("round", "entry"), name="an_entry_once_in_a_round")
        ),
        migrations.AlterField(
            "roundentry",
            "round",
            models.ForeignKey("events.round", models.PROTECT, related_name="round_entries"),
        ),
        migrations.AlterField(
            "roundentry",
            "entry",
            models.ForeignKey("events.entry", models.PROTECT, related_name="round_entries"),
        ),
        migrations.AlterField(
            "roundentry",
            "table",
            models.ForeignKey("tables.table", models.PROTECT, null=True, related_name="round_entries"),
        ),
        migrations.AlterField(
            "roundentry",
            "account",
            models.OneToOneField("ledger.account", models.PROTECT, null=True, related_name="round_entry"),
        ),
        migrations.AddField("tournament", "night", link("seasons.night")),
        migrations.AddField("tournament", "pool", link("ledger.account")),
        migrations.RunPython(link_tournaments),
    ]
