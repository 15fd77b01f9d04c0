import pytest
from playwright.sync_api import expect

from tests.cast import Cast


@pytest.mark.long
def test_a_rider_leaves_in_mid_bout_and_comes_back(brisk_screens):
    cast = Cast()
    herald = cast.tourney([cast.aldric, cast.brenna])
    phone = brisk_screens.open(herald.call(1, 2).get_absolute_url(), cast.anna)
    phone.get_by_role("button", name="I have to leave").click()
    phone.locator("#confirm").get_by_role("button", name="Yes").click()
    expect(phone.locator("#rider_controls")).to_contain_text("The site is riding for Aldric")
    phone.get_by_role("button", name="I am back").click()
    expect(phone.get_by_role("button", name="I have to leave")).to_be_visible()
    expect(phone.locator("#rider_controls")).not_to_contain_text("The site is riding")


@pytest.mark.long
def test_no_favour_is_offered_on_a_knight_in_their_last_bout(brisk_screens):
    cast = Cast()
    herald = cast.tourney([cast.aldric, cast.brenna], more=1, format="round-robin", ruleset="revisited", stands=True)
    herald.beats(1, 3)
    phone = brisk_screens.open(herald.call(1, 2).get_absolute_url(), cast.watcher)
    phone.get_by_role("button", name="Hatch a scheme").click()
    phone.get_by_label("On which knight").select_option("2")
    expect(phone.locator("#dialog").get_by_text("Favour")).to_be_visible()
    phone.get_by_label("On which knight").select_option("1")
    expect(phone.locator("#dialog").get_by_text("Favour")).to_be_hidden()
