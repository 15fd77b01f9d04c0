from django.db import migrations


def keep_seats(apps, schema_editor):
    Guest, Device = apps.get_model("campaigns", "Guest"), apps.get_model("campaigns", "Device")
    Device.objects.bulk_create(
        Device(guest=guest, credential=guest.credential, admitted_at=guest.admitted_at)
        for guest in Guest.objects.exclude(credential="")
    )


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_devices_and_passes")]

    operations = [migrations.RunPython(keep_seats, migrations.RunPython.noop)]
