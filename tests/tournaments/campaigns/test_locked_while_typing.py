"""The DM locks the sheets while a player is typing in one."""

import pytest

from tests.forms import OpenForm


@pytest.mark.parametrize("is_new", [False, True])
def test_the_sheet_comes_back_as_typed_and_saves_once_unlocked(cast, is_new):
    route = ("new-knight",) if is_new else ("edit-sheet", cast.aldric.pk)
    form = OpenForm(cast.anna, *route, having="name")
    cast.dm.submit("settings", name="Ours", sheets_locked=True)
    assert not form.save(name="Titan", level="9", strength="18/76")
    assert "locked the sheets" in form.text
    assert not cast.campaign.knights.filter(name="Titan").exists()
    cast.dm.submit("settings", name="Ours")
    assert form.save()
    sheet = cast.campaign.knights.get(name="Titan").sheet
    assert (sheet.level, sheet.exceptional) == (9, 76)
