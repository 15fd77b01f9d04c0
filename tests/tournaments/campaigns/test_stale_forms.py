"""A form left open saves only what its person changed, and asks where someone else changed the same field."""

import pytest

from tests.forms import OpenForm


def sheet_form(actor, knight):
    return OpenForm(actor, "edit-sheet", knight.pk, having="hit_points")


def stored(thing):
    thing.refresh_from_db()
    return thing


def test_a_new_dexterity_does_not_heal_wounds_taken_meanwhile(cast):
    annas = sheet_form(cast.anna, cast.aldric)
    assert sheet_form(cast.dm, cast.aldric).save(hit_points="22/40", warrior=False, helm="none", lance_bonus="+2")
    assert annas.save(dexterity=17)
    sheet = stored(cast.aldric).sheet
    assert (sheet.hp, sheet.dexterity, sheet.warrior, sheet.helm, sheet.lance_bonus) == (22, 17, False, "none", 2)


def test_a_field_that_both_changed_is_asked_about_once(cast):
    annas = sheet_form(cast.anna, cast.aldric)
    assert sheet_form(cast.dm, cast.aldric).save(hit_points="22/40", level=6)
    assert not annas.save(hit_points="48", dexterity=17)
    assert "“Hit points” changed while this page was open, and is now “22/40”" in annas.text
    assert [annas.values[name] for name in ("hit_points", "dexterity", "level")] == ["48", "17", "6"]
    assert stored(cast.aldric).sheet.dexterity == 10
    assert annas.save()
    sheet = stored(cast.aldric).sheet
    assert (sheet.hp, sheet.dexterity, sheet.level) == (48, 17, 6)


def test_a_further_change_before_the_second_save_is_asked_about_too(cast):
    annas = sheet_form(cast.anna, cast.aldric)
    assert sheet_form(cast.dm, cast.aldric).save(helm="none")
    assert not annas.save(helm="fragile")
    assert "is now “None”" in annas.text
    assert sheet_form(cast.dm, cast.aldric).save(helm="protective")
    assert not annas.save()
    assert "is now “Protective”" in annas.text


def test_the_same_change_made_twice_is_no_conflict(cast):
    annas = sheet_form(cast.anna, cast.aldric)
    assert annas.save(hit_points="50/50")
    assert annas.save(hit_points="50/50")


def test_a_mistyped_field_does_not_make_the_form_forget_what_it_showed(cast):
    annas = sheet_form(cast.anna, cast.aldric)
    assert not annas.save(dexterity="nimble")
    assert sheet_form(cast.dm, cast.aldric).save(hit_points="22/40")
    assert not annas.save(dexterity="very nimble")
    assert annas.save(dexterity=17)
    assert stored(cast.aldric).sheet.hp == 22


def test_a_post_without_the_hidden_field_overwrites_nothing(cast):
    assert sheet_form(cast.dm, cast.aldric).save(hit_points="22/40")
    answer = cast.anna.client.post(cast.anna.url("edit-sheet", cast.aldric.pk), {"name": "Aldric", "hit_points": 40})
    assert "changed while" in answer.text
    assert stored(cast.aldric).sheet.hp == 22


def test_a_damaged_hidden_field_asks_about_every_difference(cast):
    annas = sheet_form(cast.anna, cast.aldric)
    assert not annas.save(as_shown="damaged", dexterity=17)
    assert annas.text.count("changed while") == 1
    assert annas.save()
    assert stored(cast.aldric).sheet.dexterity == 17


def test_ticking_one_setting_does_not_reopen_joining(cast):
    first, second = (OpenForm(cast.dm, "settings", having="show_hints") for _ in range(2))
    assert first.save(joining_open=False, sheets_locked="on")
    assert second.save(show_hints="on")
    campaign = stored(cast.campaign)
    assert (campaign.joining_open, campaign.sheets_locked, campaign.show_hints) == (False, True, True)


@pytest.fixture
def arms_forms(cast):
    cast.dm.submit("edit-arms", cast.aldric.pk, field="azure")
    return [OpenForm(actor, "edit-arms", cast.aldric.pk, having="design") for actor in (cast.dm, cast.anna)]


def test_two_peoples_arms_are_never_blended(cast, arms_forms):
    dms, annas = arms_forms
    assert dms.save(field="gules")
    assert not annas.save(design="fess", second="or")
    assert "is now “Gules”" in annas.text
    assert annas.save()
    assert stored(cast.aldric).arms == "azure.fess-or"


def test_untouched_arms_do_not_undo_new_ones(cast, arms_forms):
    dms, annas = arms_forms
    assert dms.save(field="gules", design="fess", second="or")
    assert annas.save()
    assert stored(cast.aldric).arms == "gules.fess-or"


def test_giving_a_seat_that_was_claimed_meanwhile_asks_first(cast):
    knight = cast.knight("Cedric")
    dms = OpenForm(cast.dm, "move-seat", knight.pk, having="guest")
    cast.watcher.tap("claim-knight", knight.pk)
    assert not dms.save(guest=cast.anna.guest.pk)
    assert "is now with Wilma" in dms.text
    assert stored(knight).guest == cast.watcher.guest
    assert dms.save(guest=cast.anna.guest.pk)
    assert stored(knight).guest == cast.anna.guest
