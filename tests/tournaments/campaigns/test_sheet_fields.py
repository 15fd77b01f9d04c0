"""Whatever fields the sheet describes, each one goes everywhere that a sheet does."""

import pytest

from rules.sheet import SHEET_FIELDS, Sheet
from tests.cast import new_dm
from tests.forms import OpenForm
from tests.tournaments.backups.saga import restored
from tournaments.rosters.choices import Choices
from tournaments.rosters.importing import import_roster
from tournaments.rosters.tables import table_from_file


def unusual(field):
    if field.limits:
        return next(limit for limit in field.limits if limit != field.default)
    return next(value for value in field.choices or (True, False) if value != field.default)


WRITTEN_TOGETHER = {"hp": 9, "max_hp": 12, "strength": 18, "exceptional": 1}
VALUES = {name: unusual(field) for name, field in SHEET_FIELDS.items() if name not in WRITTEN_TOGETHER}
UNUSUAL = Sheet("Aldric", **VALUES, **WRITTEN_TOGETHER)


@pytest.fixture
def knight(cast):
    form = OpenForm(cast.dm, "edit-sheet", cast.aldric.pk)
    assert form.save(**VALUES, hit_points="9/12", strength="18/01"), form.text
    cast.aldric.refresh_from_db()
    return cast.aldric


def test_the_form_stores_every_field_and_shows_it_again(cast, knight):
    assert knight.sheet == UNUSUAL
    assert OpenForm(cast.dm, "edit-sheet", knight.pk).save()
    knight.refresh_from_db()
    assert knight.sheet == UNUSUAL


def test_a_knights_page_shows_every_field(cast, knight):
    page = cast.anna.reads("knight", knight.pk)
    assert [name for name in VALUES if SHEET_FIELDS[name].brief not in page] == []


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_roster_carries_every_field(cast, knight, extension):
    other = new_dm("nimue").campaign
    import_roster(other.pk, table_from_file(cast.dm.get("roster-export", extension).content), Choices())
    assert [each.sheet for each in other.knights.all()] == [UNUSUAL, cast.brenna.sheet]


def test_a_backup_carries_every_field(cast, knight):
    again = restored(new_dm("nimue"), cast.dm.get("backup").content)
    assert again.campaign.knights.get(name="Aldric").sheet == UNUSUAL
