import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only the model's name changes. Its table stays as it is."""

    dependencies = [("stands", "0002_scheme_outcome")]

    operations = [
        migrations.AlterModelTable("call", "stands_call"),
        migrations.RenameModel("Call", "Guess"),
        migrations.AlterField(
            "guess", "ride", models.ForeignKey("bouts.ride", django.db.models.deletion.CASCADE, related_name="guesses")
        ),
        migrations.AlterField(
            "guess",
            "guest",
            models.ForeignKey("campaigns.guest", django.db.models.deletion.CASCADE, related_name="guesses"),
        ),
    ]
