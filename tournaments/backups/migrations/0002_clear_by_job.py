from django.db import migrations


def leave_to_the_worker(apps, schema_editor):
    """A campaign that an earlier release left half restored is now cleared by a job."""
    for restoration in apps.get_model("backups", "Restoration").objects.all():
        apps.get_model("jobs", "Job").objects.get_or_create(
            campaign_id=restoration.campaign_id, kind="clear-hidden", defaults={"due_at": restoration.started_at}
        )


class Migration(migrations.Migration):
    # PostgreSQL may refuse to drop a table while the same transaction has keys still to check.
    atomic = False

    dependencies = [("backups", "0001_initial"), ("jobs", "0001_initial")]

    operations = [
        migrations.RunPython(leave_to_the_worker, migrations.RunPython.noop),
        migrations.DeleteModel("Restoration"),
    ]
