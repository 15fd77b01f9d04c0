"""A thief joins, finds out a masked cheat, and the DM exposes them."""

import pytest
from playwright.sync_api import expect

from tests.cast import Cast


@pytest.mark.long
def test_a_reply_outlasts_a_redraw_and_the_cheat_is_exposed_from_the_tray(brisk_screens):
    cast = Cast()
    draft = cast.draft([cast.aldric, cast.knight("The Baron", played_by="dm")], ruleset="revisited", stands=True)
    cast.dm.submit("mask", draft.pk, draft.entrant(2).pk, alias="The Black Knight")
    herald = draft.open()
    boon = {"boon-label": "Strapped to the saddle", "boon-seat_edge": 4, "boon-secret": True, "boon-lasting": True}
    cast.dm.submit("entrant", herald.pk, herald.entrant(2).pk, boon="", **boon)
    thief = brisk_screens.open(cast.campaign.door_path)
    thief.get_by_label("Your name").fill("Cora")
    thief.get_by_label("I do not joust").check()
    thief.get_by_label("Your character's name").fill("Pip")
    thief.get_by_label("Their calling").fill("thief")
    thief.get_by_role("button", name="Join").click()
    thief.goto(cast.anna.url("tourney", herald.pk))
    thief.get_by_role("button", name="Hatch a scheme").click()
    thief.get_by_label("On which knight").select_option("2")
    thief.get_by_role("radio", name="Scout").check()
    thief.get_by_role("button", name="Send it to the DM").click()
    dm = brisk_screens.open(cast.dm.url("console", herald.pk), cast.dm)
    reply = dm.get_by_label("A private reply to Pip the thief")
    reply.fill("You see straps under the cloth.")
    reply.press("Enter")
    other = brisk_screens.open(cast.watcher.url("tourney", herald.pk), cast.watcher)
    other.get_by_role("button", name="Hatch a scheme").click()
    other.get_by_label("On which knight").select_option("1")
    other.get_by_role("radio", name="Favour").check()
    other.get_by_role("button", name="Send it to the DM").click()
    expect(dm.get_by_role("button", name="It works")).to_have_count(2)
    dm.get_by_role("button", name="It works").first.click()
    expect(thief.locator("#nudge-tray")).to_contain_text("You see straps under the cloth.")
    dm.get_by_role("button", name="It fails").last.click()
    expect(dm.get_by_role("button", name="It works")).to_have_count(0)
    dm.get_by_role("link", name="Expose").click()
    dm.get_by_label("They forfeit: Final").check()
    dm.get_by_role("button", name="Expose them").click()
    expect(thief.locator("main")).to_contain_text("exposed as a cheat by Pip the thief: Strapped to the saddle!")
