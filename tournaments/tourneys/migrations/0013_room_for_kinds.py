from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tourneys", "0012_leaving_and_kept_points")]

    operations = [
        migrations.AlterField("intervention", "kind", models.CharField(max_length=24)),
        migrations.AddField("intervention", "before_order", models.JSONField(null=True)),
    ]
