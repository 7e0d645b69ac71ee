import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0002_initial"),
        ("ledger", "0001_initial"),
        ("players", "0001_initial"),
        ("seasons", "0001_initial"),
        ("tables", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="move_to",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entries",
                to="players.player",
                verbose_name="player",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="sitter",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entry",
                to="tables.sitter",
            ),
        ),
        migrations.AddField(
            model_name="adjustmentline",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="adjustment_lines",
                to="events.entry",
            ),
        ),
        migrations.AddField(
            model_name="keepapart",
            name="first",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="events.entry"
            ),
        ),
        migrations.AddField(
            model_name="keepapart",
            name="second",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="events.entry"
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="payments", to="events.entry"
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="posting",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="payment", to="ledger.posting"
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="tables",
            field=models.ManyToManyField(related_name="rounds", to="tables.table"),
        ),
        migrations.AddField(
            model_name="adjustment",
            name="round",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="adjustments",
                to="events.round",
            ),
        ),
        migrations.AddField(
            model_name="scorer",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="seriesnight",
            name="series",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="nights", to="events.series"
            ),
        ),
        migrations.AddField(
            model_name="sitting",
            name="account",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sitting",
                to="ledger.account",
            ),
        ),
        migrations.AddField(
            model_name="sitting",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="sittings", to="events.entry"
            ),
        ),
        migrations.AddField(
            model_name="sitting",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="sittings", to="events.round"
            ),
        ),
        migrations.AddField(
            model_name="sitting",
            name="table",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sittings",
                to="tables.table",
            ),
        ),
        migrations.AddField(
            model_name="tableresult",
            name="confirmed_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tableresult",
            name="entered_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tableresult",
            name="posting",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="table_result",
                to="ledger.posting",
            ),
        ),
        migrations.AddField(
            model_name="tableresult",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="results", to="events.round"
            ),
        ),
        migrations.AddField(
            model_name="tableresult",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="results", to="tables.table"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="season",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tournaments",
                to="seasons.season",
                verbose_name="season",
            ),
        ),
        migrations.AddField(
            model_name="seriesnight",
            name="tournament",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="series_night",
                to="events.tournament",
            ),
        ),
        migrations.AddField(
            model_name="scorer",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="scorers", to="events.tournament"
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="rounds", to="events.tournament"
            ),
        ),
        migrations.AddField(
            model_name="keepapart",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="kept_apart", to="events.tournament"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entries",
                to="events.tournament",
                verbose_name="tournament",
            ),
        ),
        migrations.AddField(
            model_name="announcement",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="announcements",
                to="events.tournament",
            ),
        ),
        migrations.AddField(
            model_name="adjustment",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="adjustments",
                to="events.tournament",
            ),
        ),
        migrations.AddConstraint(
            model_name="sitting",
            constraint=models.UniqueConstraint(fields=("round", "entry"), name="one_sitting_in_a_round"),
        ),
        migrations.AddConstraint(
            model_name="tableresult",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "replaced"), _negated=True),
                fields=("table",),
                name="one_result",
            ),
        ),
        migrations.AddConstraint(
            model_name="seriesnight",
            constraint=models.UniqueConstraint(fields=("series", "day"), name="one_night_a_day"),
        ),
        migrations.AddConstraint(
            model_name="scorer",
            constraint=models.UniqueConstraint(fields=("tournament", "player"), name="a_scorer_once"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("tournament", "number"), name="rounds_in_order"),
        ),
        migrations.AddConstraint(
            model_name="keepapart",
            constraint=models.UniqueConstraint(fields=("first", "second"), name="a_pair_once"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("tournament", "player"), name="one_entry_each"),
        ),
    ]
