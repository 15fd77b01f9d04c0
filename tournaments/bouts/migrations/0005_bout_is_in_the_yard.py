from typing import Any

from django.db import migrations, models


def mark_the_yard(apps: Any, schema_editor: Any) -> None:
    bouts = apps.get_model("bouts", "Bout").objects.using(schema_editor.connection.alias)
    bouts.filter(kind="practice", title="The practice yard").update(is_in_the_yard=True)


class Migration(migrations.Migration):
    dependencies = [
        ("bouts", "0004_bout_rules_revision"),
    ]

    operations = [
        migrations.AddField(
            model_name="bout",
            name="is_in_the_yard",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(mark_the_yard, migrations.RunPython.noop),
    ]
