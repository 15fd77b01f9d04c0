"""The table of what a backup holds. If a test fails, see “Adding to the backup” in docs/backup-format.md."""

import json

import pytest
from django.apps import apps
from django.db import connection, models
from django.test.utils import isolate_apps

from tests.cast import Cast, new_dm, open_ride
from tests.tournaments.backups.saga import restored, sample
from tournaments.backups.contents import CONTENTS, LEFT_OUT, Contents
from tournaments.bouts.models import Ride
from tournaments.rosters.models import ImportedRow, ImportSettings
from tournaments.tourneys.models import Entrant


def test_every_model_is_backed_up_or_named_as_left_out():
    ours = [model for model in apps.get_models() if model.__module__.startswith(("tournaments.", "jousting_site."))]
    assert sorted(model._meta.label for model in ours) == sorted([*LEFT_OUT, *(each._meta.label for each in CONTENTS)])


@pytest.mark.parametrize("model", CONTENTS)
def test_every_field_is_backed_up_or_named_as_left_out(model):
    contents = CONTENTS[model]
    named = f"{contents.copied} {contents.optional} {contents.by_hand} {contents.left_out}".split()
    stored = {field.name for field in [*model._meta.fields, *model._meta.many_to_many] if not field.auto_created}
    assert sorted(named) == sorted(stored - {"campaign"} if contents.path == "campaign" else stored)


def test_what_imports_remember_is_restored(cast):
    ImportSettings.objects.create(campaign=cast.campaign, ascending_ac=True)
    ImportedRow.objects.create(knight=cast.brenna, values={"max_hp": 40, "helm": "none"})
    campaign = restored(new_dm("nimue"), cast.dm.get("backup").content).campaign
    assert (campaign.import_settings.ascending_ac, campaign.import_settings.take_out_dexterity) == (True, False)
    assert campaign.knights.get(name="Brenna").imported_row.values == {"max_hp": 40, "helm": "none"}


@pytest.fixture
def cheer(transactional_db, monkeypatch):
    with isolate_apps("tournaments.backups"):

        class Cheer(models.Model):
            ride = models.ForeignKey(Ride, models.CASCADE, related_name="+")
            entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
            answered_by = models.ForeignKey("self", models.CASCADE, null=True)
            words = models.CharField(max_length=20)
            loudness = models.SmallIntegerField(default=5)

            class Meta:
                app_label = "backups"

            def __str__(self):
                return self.words

    line = Contents("ride__bout__campaign", "ride entrant answered_by words", optional="loudness", section="cheers")
    monkeypatch.setitem(CONTENTS, Cheer, line)
    with connection.schema_editor() as editor:
        editor.create_model(Cheer)
    yield Cheer
    with connection.schema_editor() as editor:
        editor.delete_model(Cheer)


def test_a_new_model_needs_only_its_line(cheer):
    cast = Cast()
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited")
    bout, cheers = herald.call(1, 2), []
    for words in ("Huzzah", "Undone", "Again"):
        cheers.append(cheer.objects.create(ride=open_ride(bout), entrant=herald.entrant(2), words=words, loudness=9))
        if words != "Again":
            cast.ride(bout, 1, 1)
        if words == "Undone":
            herald.intervene("undo-ride", bout)
    cheer.objects.filter(words="Huzzah").update(answered_by=cheers[-1])
    backup = json.loads(cast.dm.get("backup").content)
    del backup["cheers"][-1]["loudness"]
    dm = restored(cast.dm, backup)
    found = cheer.objects.filter(ride__bout__campaign=dm.campaign, entrant__tournament__campaign=dm.campaign)
    assert list(
        found.order_by("pk").values_list("words", "ride__number", "entrant__seed", "answered_by__words", "loudness")
    ) == [
        ("Huzzah", 1, 2, "Again", 9),
        ("Again", 2, 2, None, 5),
    ]
    assert restored(cast.dm, sample(2))
    dm.destroy("delete-campaign")
    assert cheer.objects.count() == 3
