"""The first screen of a phone holds the next step, and little else."""

from playwright.sync_api import expect

from tests.browser.screens import PHONE

NARROW = PHONE | {"viewport": {"width": 320, "height": 640}}


def test_the_dms_hall_leads_with_a_game_night_and_a_single_joust(screens, cast):
    dm = screens.open(cast.dm.url("hall"), cast.dm)
    expect(dm.locator(".tiles b")).to_have_text(["Game night", "Single joust"])
    expect(dm.locator(".tiles")).to_be_in_viewport(ratio=1)
    expect(dm.locator("main .is-main:visible")).to_have_count(0)
    dm.get_by_role("link", name="Game night").tap()
    expect(dm.get_by_role("radio", name="Game night")).to_be_checked()


def test_the_door_asks_a_newcomer_one_thing_and_opens_for_one_who_was_here_before(screens, cast):
    cast.join("W" * 60)
    phone = screens.open(cast.campaign.door_path, device=NARROW)
    expect(phone.get_by_role("textbox")).to_have_count(1)
    expect(phone.get_by_role("button", name="Join")).to_be_in_viewport(ratio=1)
    phone.get_by_label("Your name").fill("Anna")
    phone.get_by_role("radio", name="Just watch").check()
    phone.get_by_role("button", name="Join").tap()
    expect(phone.get_by_role("button", name="This is me (Anna)")).to_be_in_viewport()
    assert phone.evaluate("document.documentElement.scrollWidth") == 320
