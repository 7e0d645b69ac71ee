"""Keep the places, prizes and points of finished tournaments as the scoring rules change.

Standings are worked out from the stacks and the rulings, so each row that the rules would read differently
is marked to mean what it meant. Tournaments in play take the rules in full.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F, Q


def keep_results(apps: Apps, _editor: object) -> None:
    entries, rounds = (apps.get_model("events", name).objects for name in ("Entry", "Round"))
    entries.filter(tournament__status="finished", disqualified=True).update(outside_field=True)
    rounds.filter(tournament__status="finished", tournament__scoring="place").update(absence_is_lowest=True)


def name_adjustments(apps: Apps, _editor: object) -> None:
    adjustments, rulings = (
        apps.get_model("events", "Adjustment").objects,
        apps.get_model("disputes", "Ruling").objects,
    )
    # In a finished tournament, only an absent player's penalty in a round scored in chips stood apart.
    absent = apps.get_model("events", "AdjustmentLine").objects.filter(
        Q(entry__sittings__left=True) | Q(entry__sittings__all_timed_out=True),
        Q(adjustment__tournament__scoring="chips") | Q(adjustment__round__is_final=True),
        entry__sittings__round=F("adjustment__round"),
    )
    for kind in ("move", "penalty"):
        made = rulings.filter(Q(kind=kind) | Q(undoes__kind=kind))
        of_kind = adjustments.filter(pk__in=made.values("adjustment"))
        of_kind.exclude(tournament__status="finished").update(kind=kind)
        if kind == "penalty":
            of_kind.filter(pk__in=absent.values("adjustment")).update(kind=kind)


def list_byes(apps: Apps, _editor: object) -> None:
    waiting = apps.get_model("events", "Entry").objects.filter(
        tournament__status="running", status="entered", sitter=None, sittings__isnull=False
    )
    for entry in waiting.distinct().select_related("tournament"):
        reserve = entry.tournament.reserve_seconds * 1000
        entry.sitter = apps.get_model("tables", "Sitter").objects.create(
            player_id=entry.player_id, reserve_ms=reserve
        )
        entry.save(update_fields=["sitter"])


class Migration(migrations.Migration):
    dependencies = [("events", "0007_scoring_rules"), ("disputes", "0002_initial")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (keep_results, name_adjustments, list_byes)
    ]
