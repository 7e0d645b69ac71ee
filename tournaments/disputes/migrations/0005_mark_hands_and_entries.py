"""Mark the hands that rulings have voided, and the order in which they disqualified entries."""

from typing import Any

from django.db import migrations


def mark(apps: Any, schema_editor: Any) -> None:
    rulings = apps.get_model("disputes", "Ruling").objects.order_by("pk")
    for hand, at in rulings.filter(kind="void", undone_by=None).values_list("hand", "at"):
        apps.get_model("tables", "Hand").objects.filter(pk=hand).update(voided_at=at)
    for entry, pk in rulings.exclude(entry=None).values_list("entry", "pk"):
        apps.get_model("events", "Entry").objects.filter(pk=entry).update(disqualified_order=pk)


class Migration(migrations.Migration):
    dependencies = [
        ("disputes", "0004_explain_past_rulings"),
        ("events", "0011_entry_disqualified_order"),
        ("tables", "0007_hand_voided_at"),
    ]

    operations = [migrations.RunPython(mark)]
