import pytest
from playwright.sync_api import expect

from tests.browser.screens import choose
from tests.cast import STEADY


@pytest.mark.long
def test_a_feat_is_chosen_named_and_proclaimed_on_a_small_phone(brisk_screens, cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", feats=True, clock=86400)
    bout = herald.call(1, 2)
    cast.ride(bout, 1, 1)
    cast.bram.pick(bout, "b", STEADY)
    page = brisk_screens.open(bout.get_absolute_url(), cast.anna)
    page.get_by_role("button", name="Ride on").tap()
    choose(page, "Chief Pale", "Steady Seat")
    page.get_by_text("Feat…").tap()
    page.get_by_role("radio", name="A mighty blow").check()
    page.get_by_label("Name it").fill("Divine Smite")
    page.keyboard.press("Enter")
    for control in page.locator(".pick-commit .button:visible").all():
        expect(control).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("✓ Mighty blow")).to_be_visible()
    page.get_by_role("button", name="Commit").tap()
    expect(page.locator(".feat-cry")).to_contain_text("Divine Smite!")
