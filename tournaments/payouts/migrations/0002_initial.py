import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0003_initial"),
        ("ledger", "0002_initial"),
        ("payouts", "0001_initial"),
        ("players", "0001_initial"),
        ("seasons", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="seasonpayment",
            name="season",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="payments", to="seasons.season"
            ),
        ),
        migrations.AddField(
            model_name="seasonpool",
            name="season",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="pool", to="seasons.season"
            ),
        ),
        migrations.AddField(
            model_name="seasonprize",
            name="payment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="prizes", to="payouts.seasonpayment"
            ),
        ),
        migrations.AddField(
            model_name="seasonprize",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="season_prizes", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="settlement",
            name="posting",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="settlement", to="ledger.posting"
            ),
        ),
        migrations.AddField(
            model_name="settlement",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="settlements",
                to="events.tournament",
            ),
        ),
        migrations.AddField(
            model_name="payout",
            name="settlement",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="payouts", to="payouts.settlement"
            ),
        ),
    ]
