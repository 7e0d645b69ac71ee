from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("events", "0010_registered_formats")]

    operations = [migrations.AddField("entry", "disqualified_order", models.BigIntegerField(null=True))]
