"""Ties each past change to a paid prize to its ruling, and ends the disputes of cancelled nights."""

from django.db import migrations


def explain_prize_changes(apps, schema_editor):
    Ruling, RulingEffect = apps.get_model("disputes", "Ruling"), apps.get_model("disputes", "RulingEffect")
    payouts = apps.get_model("payouts", "Payout").objects.filter(
        settlement__tournament__in=Ruling.objects.values("tournament")
    )
    paid_before = set()
    for payout in payouts.select_related("settlement__posting").order_by("pk"):
        if payout.entry_id in paid_before and payout.amount:
            rulings = Ruling.objects.filter(
                tournament=payout.settlement.tournament_id, at__lte=payout.settlement.posting.at
            )
            if ruling := rulings.order_by("pk").last():
                RulingEffect.objects.create(
                    ruling=ruling, entry_id=payout.entry_id, prize_change=payout.amount
                )
        paid_before.add(payout.entry_id)


def end_disputes_of_cancelled_nights(apps, schema_editor):
    apps.get_model("payouts", "Hold").objects.filter(tournament__status="cancelled").update(released=True)
    disputes = apps.get_model("disputes", "Dispute").objects.filter(
        tournament__status="cancelled", status="open"
    )
    disputes.update(status="cancelled")


class Migration(migrations.Migration):
    dependencies = [("disputes", "0003_ruling_effects"), ("payouts", "0002_initial")]

    operations = [
        migrations.RunPython(explain_prize_changes, migrations.RunPython.noop),
        migrations.RunPython(end_disputes_of_cancelled_nights, migrations.RunPython.noop),
    ]
