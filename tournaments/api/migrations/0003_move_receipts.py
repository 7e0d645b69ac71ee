from django.db import migrations

COLUMNS = 'user_id, "key", request, answer, made_at'


class Migration(migrations.Migration):
    dependencies = [("api", "0002_initial"), ("players", "0005_receipt")]

    operations = [
        migrations.RunSQL(f"INSERT INTO players_receipt ({COLUMNS}) SELECT {COLUMNS} FROM api_receipt"),
        migrations.DeleteModel(name="Receipt"),
    ]
