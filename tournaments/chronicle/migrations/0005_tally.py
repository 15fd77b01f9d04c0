import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only the model's name changes. Its table stays as it is."""

    dependencies = [("chronicle", "0004_coin")]

    operations = [
        migrations.AlterModelTable("record", "chronicle_record"),
        migrations.RenameModel("Record", "Tally"),
        migrations.AlterField(
            "tally",
            "knight",
            models.ForeignKey("campaigns.knight", django.db.models.deletion.CASCADE, related_name="tallies"),
        ),
    ]
