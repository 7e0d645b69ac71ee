import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("disputes", "0001_initial"),
        ("events", "0002_initial"),
        ("payouts", "0001_initial"),
        ("players", "0001_initial"),
        ("tables", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="dispute",
            name="arbiter",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="cases",
                to="players.player",
            ),
        ),
        migrations.AddField(
            model_name="dispute",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="disputes", to="events.entry"
            ),
        ),
        migrations.AddField(
            model_name="dispute",
            name="hand",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="disputes",
                to="tables.hand",
            ),
        ),
        migrations.AddField(
            model_name="dispute",
            name="holds",
            field=models.ManyToManyField(related_name="disputes", to="payouts.hold"),
        ),
        migrations.AddField(
            model_name="dispute",
            name="involved",
            field=models.ManyToManyField(related_name="involved_in", to="events.entry"),
        ),
        migrations.AddField(
            model_name="dispute",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="events.round"
            ),
        ),
        migrations.AddField(
            model_name="dispute",
            name="table",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
            ),
        ),
        migrations.AddField(
            model_name="dispute",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="disputes",
                to="events.tournament",
                verbose_name="tournament",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="adjustment",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ruling",
                to="events.adjustment",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="who",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="dispute",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rulings",
                to="disputes.dispute",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="entry",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rulings",
                to="events.entry",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="hand",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rulings",
                to="tables.hand",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="round",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="events.round"
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rulings",
                to="events.tournament",
                verbose_name="tournament",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="undoes",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="undone_by",
                to="disputes.ruling",
            ),
        ),
        migrations.AddConstraint(
            model_name="dispute",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "open")), fields=("entry",), name="one_open_dispute"
            ),
        ),
    ]
