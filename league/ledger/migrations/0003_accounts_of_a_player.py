from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_initial")]

    operations = [
        migrations.AddIndex("account", models.Index(fields=["player", "kind"], name="accounts_of_a_player"))
    ]
