from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tables", "0006_require_foreign_keys")]

    operations = [migrations.AddField("hand", "voided_at", models.DateTimeField(null=True))]
