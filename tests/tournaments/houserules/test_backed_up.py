import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import words
from tests.tournaments.houserules.test_house_rules import make
from tournaments.backups.writing import back_up
from tournaments.bouts.models import Bout
from tournaments.houserules.models import HouseRules


def restore(cast, text):
    return cast.dm.client.post("/restore/", {"file": SimpleUploadedFile("backup.json", text.encode())})


def test_house_rules_and_their_bouts_come_back_from_a_backup(cast):
    house = make(cast, rides=2, matrix_FP_5=6)
    bout = cast.bout(ruleset=house.key)
    cast.ride(bout, 12, 1)
    assert restore(cast, back_up(cast.campaign.pk).text).status_code == 302
    again, ridden = HouseRules.objects.exclude(pk=house.pk).get(), Bout.objects.exclude(pk=bout.pk).get()
    assert (again.name, again.rules) == (house.name, house.rules)
    assert (ridden.ruleset.name, ridden.ruleset) == ("Highmoor", bout.ruleset)


def test_damaged_house_rules_refuse_the_backup(cast):
    make(cast)
    backup = json.loads(back_up(cast.campaign.pk).text)
    backup["house_rules"][0]["rules"]["options"]["rides"] = 10
    assert "rides must be a whole number from 0 to 9" in words(restore(cast, json.dumps(backup)).text)
