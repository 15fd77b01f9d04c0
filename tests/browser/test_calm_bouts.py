"""Starting a single bout, and the DM's page after one, on a small phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_the_bridge import COUNT_TAPS, taps
from tests.cast import LOSING, WINNING, open_ride
from tests.tournaments.bridge.test_comers import hold
from tournaments.bouts.models import Bout

STILL = {"reduced_motion": "reduce"}
CONTROLS = "main :is(a[href], button, summary, input, select, textarea):visible"


def screens_tall(page):
    return page.evaluate("document.documentElement.scrollHeight / innerHeight")


@pytest.mark.long
def test_a_joust_against_a_stranger_shows_its_chances_and_takes_three_taps(cast, screens):
    dm = screens.open(cast.dm.url("hall"), cast.dm, **STILL)
    dm.add_init_script(COUNT_TAPS)
    dm.reload()
    dm.get_by_role("link", name="Single joust").tap()
    dm.get_by_role("textbox", name="Name").tap()
    dm.keyboard.type("Sir Kay")
    expect(dm.get_by_role("row", name=re.compile(r"Sir Kay \d+%"))).to_be_in_viewport(ratio=1)
    assert screens_tall(dm) <= 1.5
    dm.get_by_role("button", name="Start").tap()
    expect(dm.get_by_role("heading", name="Sir Kay")).to_be_visible()
    assert taps(dm) == 3

    dm.goto(cast.dm.url("new-bout"))
    with dm.expect_request(re.compile(f"b={cast.brenna.pk}")) as weighing:
        dm.get_by_label("Against").select_option(label="Brenna (Bram)")
    assert "csrf" not in weighing.value.url
    expect(dm.get_by_role("row", name="Brenna 50%")).to_be_visible()
    expect(dm.get_by_role("textbox", name="Name")).to_have_count(0)
    expect(dm.locator("#notices")).to_be_empty()


@pytest.mark.long
@pytest.mark.parametrize("kind", ["single", "tourney", "bridge"])
def test_after_a_bout_the_dm_has_eight_controls_at_most_and_undo_is_in_view(cast, screens, kind):
    if kind == "single":
        cast.bout(ruleset="chainmail")
    elif kind == "tourney":
        cast.tourney([cast.aldric, cast.brenna], more=2, format="round-robin", wagers=True, clock=3600).call(1, 2)
    else:
        hold(cast, challenger="Brenna")
    bout = Bout.objects.last()
    for side, pick in (("a", WINNING), ("b", LOSING)):
        cast.dm.tap("pick", open_ride(bout).pk, side=side, **pick)
    dm = screens.open(bout.get_absolute_url(), cast.dm, **STILL)
    undo = dm.get_by_role("button", name="Undo the ride")
    expect(dm.locator(".verdict")).to_be_visible()
    expect(undo).to_be_in_viewport(ratio=1)
    assert dm.locator(CONTROLS).count() <= 8, dm.locator(CONTROLS).all_inner_texts()
    dm.get_by_text("More", exact=True).press("Enter")
    expect(dm.get_by_role("link", name="Download the record")).to_be_visible()
    undo.tap()
    expect(dm.locator(".verdict")).to_have_count(0)
    expect(dm.get_by_role("link", name="Declare a result")).to_be_visible()


@pytest.mark.long
def test_on_a_bridge_the_next_challenger_is_in_view_among_eight_controls_at_most(cast, screens):
    bout = hold(cast, pace="one").won_by("a")
    dm = screens.open(bout.get_absolute_url(), cast.dm, **STILL)
    expect(dm.get_by_role("button", name="Next challenger")).to_be_in_viewport(ratio=1)
    assert dm.locator(CONTROLS).count() <= 8, dm.locator(CONTROLS).all_inner_texts()


@pytest.mark.long
def test_the_other_forms_are_short(cast, screens):
    for actor, route, most in [(cast.anna, "yard", 1.1), (cast.anna, "challenge", 1.1), (cast.dm, "new-knight", 1.7)]:
        page = screens.open(actor.url(route), actor)
        assert screens_tall(page) <= most, route
