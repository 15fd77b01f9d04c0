from django.db import migrations, models


def derive_again(apps, schema_editor):
    apps.get_model("chronicle", "Summary").objects.update(is_stale=True)


class Migration(migrations.Migration):
    dependencies = [("chronicle", "0003_records")]

    operations = [
        *(
            migrations.AddField("placing", name, models.PositiveBigIntegerField(default=0))
            for name in ("won", "owed", "won_openly", "owed_openly")
        ),
        migrations.RunPython(derive_again, migrations.RunPython.noop),
    ]
