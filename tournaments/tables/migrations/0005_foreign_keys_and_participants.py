"""A table points to its round and its tournament, and `Sitter` becomes `Participant`."""

from typing import Any

from django.db import migrations, models


def link_tables(apps: Any, schema_editor: Any) -> None:
    links = apps.get_model("events", "Round").tables.through.objects.filter(table=models.OuterRef("pk"))
    apps.get_model("tables", "Table").objects.update(
        round=models.Subquery(links.values("round")),
        tournament=models.Subquery(links.values("round__tournament")),
    )
    if schema_editor.connection.vendor == "postgresql":
        # It indexes no table that has checks pending.
        schema_editor.connection.check_constraints()


def rename_column(table: str) -> migrations.RunSQL:
    return migrations.RunSQL(f"ALTER TABLE {table} RENAME COLUMN sitter_id TO participant_id")


class Migration(migrations.Migration):
    dependencies = [("tables", "0004_round_ending"), ("events", "0008_keep_finished_results")]

    operations = [
        # On SQLite, Django's own renaming would copy every move ever made.
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.RunSQL("ALTER TABLE tables_sitter RENAME TO tables_participant"),
                rename_column("tables_seat"),
                rename_column("tables_move"),
            ],
            state_operations=[
                migrations.RenameModel("Sitter", "Participant"),
                migrations.RemoveConstraint("move", "one_move_for_a_key"),
                migrations.RenameField("seat", "sitter", "participant"),
                migrations.RenameField("move", "sitter", "participant"),
                migrations.AddConstraint(
                    "move", models.UniqueConstraint(fields=("participant", "key"), name="one_move_for_a_key")
                ),
                migrations.AlterField(
                    "participant",
                    "player",
                    models.ForeignKey("players.player", models.PROTECT, related_name="participants"),
                ),
            ],
        ),
        migrations.RemoveIndex("table", "open_tables"),
        migrations.AddField(
            "table", "round", models.ForeignKey("events.round", models.PROTECT, null=True, related_name="+")
        ),
        migrations.AddField(
            "table",
            "tournament",
            models.ForeignKey("events.tournament", models.PROTECT, null=True, related_name="+"),
        ),
        migrations.RunPython(link_tables),
    ]
