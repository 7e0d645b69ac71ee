from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Failure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.CharField(max_length=80)),
                ("row_id", models.BigIntegerField()),
                ("error", models.CharField(max_length=100)),
                ("count", models.PositiveIntegerField(default=0)),
                ("retry_at", models.DateTimeField()),
            ],
        ),
    ]
