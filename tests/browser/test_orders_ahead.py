import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import choose
from tests.cast import LOSING, SAFE


@pytest.mark.long
def test_a_player_leaves_orders_on_one_screen_and_watches_them_ridden_later(cast, brisk_screens):
    bout = cast.bout(ruleset="chainmail", clock=86400)
    anna = brisk_screens.open(bout.get_absolute_url(), cast.anna)
    expect(anna.locator(".pick-lead .clock")).to_have_attribute("data-left", "24 hours")
    anna.get_by_role("link", name="Leave orders").click()
    for aim, seat in (("Sinister Chief", "Steady Seat"), ("Base", "Lower Helm"), ("Fess Pale", "Steady Seat")):
        anna.get_by_role("group", name="Aim at").get_by_role("radio", name=aim).tap()
        anna.get_by_role("group", name="Sit in").get_by_role("radio", name=re.compile(f"^\\s*{seat}")).tap()
    anna.get_by_role("button", name="Remove Base").tap()
    expect(anna.get_by_role("button", name="Leave these orders")).to_be_in_viewport(ratio=1)
    anna.get_by_role("button", name="Leave these orders").tap()
    expect(anna.get_by_text("Your orders are in")).to_be_visible()
    anna.goto("/rules/")

    for pick in (SAFE, LOSING):
        cast.bram.pick(bout, "b", pick)
    anna.goto(cast.anna.url("hall"))
    for number in (1, 2):
        expect(anna.locator(".bout-head")).to_contain_text(f"ride {number}")
        anna.get_by_role("button", name="Skip", exact=True).tap()
        anna.get_by_role("button", name="Go on").tap()
    expect(anna.get_by_text("Aldric wins")).to_be_visible()

    with anna.context.expect_event("response", lambda response: response.url.endswith("/watched/")):
        anna.goto(bout.get_absolute_url())
    expect(anna.locator("body")).not_to_have_class(re.compile("playing"))


def test_a_pick_that_is_chosen_but_not_committed_is_sent_before_the_clock_runs_out(cast, brisk_screens):
    bout = cast.bout(ruleset="chainmail", clock=900)
    anna = brisk_screens.open(bout.get_absolute_url(), cast.anna)
    choose(anna, "Fess Pale", "Steady Seat")
    with anna.expect_response("**/pick/"):
        anna.locator("form.pick .clock").evaluate("clock => { clock.dateTime = new Date().toISOString(); }")
    assert bout.rides.get().picked["a"].aim == "FP"
