from django.db import migrations

from tournaments.tourneys import old_sentences


def read_sentences(apps, schema_editor):
    for each in apps.get_model("tourneys", "Intervention").objects.all():
        if each.kind == "rewind":
            each.before_order = each.details
        each.kind, each.details = old_sentences.read(
            each.kind, each.text, each.details, has_entrant=bool(each.entrant_id), has_bout=bool(each.bout_id)
        )
        each.save(update_fields=["kind", "details", "before_order"])


class Migration(migrations.Migration):
    dependencies = [("tourneys", "0013_room_for_kinds")]

    operations = [migrations.RunPython(read_sentences)]
