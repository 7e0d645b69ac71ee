from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("api", "0003_move_receipts")]

    operations = [migrations.RenameField("token", "seal", "login_hash")]
