from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tourneys", "0014_kinds_from_sentences")]

    operations = [migrations.RemoveField("intervention", "text")]
