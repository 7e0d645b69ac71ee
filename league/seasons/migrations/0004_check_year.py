import django.utils.timezone
from django.db import migrations, models

import league.seasons.models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0003_forfeit"),
    ]

    operations = [
        migrations.AlterField(
            model_name="season",
            name="starts_on",
            field=models.DateField(
                default=django.utils.timezone.localdate,
                validators=[league.seasons.models.check_year],
                verbose_name="first day",
            ),
        ),
    ]
