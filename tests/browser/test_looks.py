"""Screens at their most crowded, on which nothing may be hidden, cut off or covered."""

import re
from datetime import timedelta

import pytest

from tests.browser.fit import LEAST_FONT, misfits
from tests.browser.screens import PHONE, TV
from tests.browser.stills import Stills, whole_page
from tests.cast import Actor, dice
from tournaments.tourneys.models import Tournament

SCENE = timedelta(seconds=7)
NOT_TEXT = ".unseen, noscript, .scene svg, .strip-die"
HOUSE_RULES = {"ruleset": "revisited", "revisited_forced_seat": True, "revisited_abilities_count": True}
LONG_TITLE = "The Grand Midsummer Tourney of the Western Marches of Anuire"
LONG_NAME = "Wilhelmina Mortimer-Wyndhamber of the Western Marches, Third"


@pytest.fixture
def phone(chromium):
    with Stills(chromium, PHONE, reduced_motion="reduce") as stills:
        yield stills


@pytest.fixture
def tv(chromium):
    with Stills(chromium, TV, reduced_motion="reduce") as stills:
        yield stills


def table_page(cast):
    return whole_page(Actor(), f"/table/{cast.campaign.table_key}/")


def is_in_view(locator):
    box = locator.bounding_box()
    at = [box["x"] + box["width"] / 2, box["y"] + box["height"] - 2]
    return locator.evaluate("(each, [x, y]) => each.contains(document.elementFromPoint(x, y))", at)


def test_a_held_result_leaves_the_clock_in_view(cast, clock, phone):
    bout = cast.tourney([cast.aldric, cast.brenna], clock=60, **HOUSE_RULES).call(1, 2)
    cast.ride(bout, 3, 4)
    clock.shift(SCENE)
    page = phone.show(whole_page(cast.anna, bout.get_absolute_url()))
    assert page.get_by_role("button", name="Ride on").is_visible()
    assert is_in_view(page.locator(".clock:visible"))


def test_a_name_keeps_to_one_line_beside_birthrights_real_dice(cast, phone):
    bout = cast.bout(ruleset="birthright", table_dice="deciding")
    cast.ride(bout, a={}, b={})
    page = phone.show(whole_page(cast.watcher, bout.get_absolute_url()))
    assert [name.bounding_box()["height"] < 30 for name in page.locator(".is-rolling .blow h3").all()] == [True, True]


@pytest.mark.long
def test_a_finished_bout_and_since_you_left_fit_a_phone(cast, clock, phone):
    foe = cast.knight(LONG_NAME, played_by="dm")
    bout = cast.tourney([cast.aldric, foe], name="W" * 60, clock=60, **HOUSE_RULES).call(1, 2)
    cast.dm.pick(bout, "b")
    with dice(20, 1, 50):
        cast.anna.pick(bout, "a")
    clock.shift(SCENE)
    page = phone.show(whole_page(cast.anna, bout.get_absolute_url()))
    links = page.locator(".ride-notes .actions").bounding_box()
    assert links["y"] + links["height"] <= page.locator(".bout-links").first.bounding_box()["y"]

    page = phone.show(without_stream(cast.anna.get("since")))
    assert is_in_view(page.get_by_role("button", name="Go on"))
    assert is_in_view(page.get_by_role("button", name="Skip to the results"))
    cast.anna.post("since", skip="yes")
    page = phone.show(without_stream(cast.anna.get("since")))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def without_stream(response):
    return re.sub(r'data-stream="[^"]*"|hx-trigger="load"', "", response.text)


@pytest.mark.long
def test_the_table_screen_fits_its_wagers_its_terms_and_a_pause(cast, clock, tv):
    guests = [cast.join(f"Maximilian Ravenswoode {number}") for number in range(3)]
    cast.dm.submit("edit-sheet", cast.brenna.pk, name=LONG_NAME, level=5, played_by="player")
    terms = {"name": LONG_TITLE, "wagers": True, "stands": True, "show": True, "clock": 60, "pace": "one"}
    herald = cast.tourney([cast.aldric, cast.brenna], **terms | HOUSE_RULES)

    def look(least_font=LEAST_FONT):
        page = tv.show(table_page(cast))
        assert misfits(page, least_font=least_font, ignore=NOT_TEXT) == []
        return page

    def look_while_paused():
        Tournament.objects.update(paused=True)
        page = look(0.9 * LEAST_FONT)
        assert is_in_view(page.locator(".screen-halt"))
        assert is_in_view(page.get_by_text(cast.campaign.join_code))
        Tournament.objects.update(paused=False)

    look_while_paused()
    bout = herald.call(1, 2)
    for guest in guests:
        guest.tap("place-bet", bout.pk, side="a", stake=10, pays="2.00", bets_seen=0)
    page = look()
    assert page.locator(".book ul").evaluate("list => getComputedStyle(list).listStyleType") == "none"
    assert page.locator(".screen-terms").evaluate("terms => parseFloat(getComputedStyle(terms).fontSize)") >= 32
    cast.ride(bout, 3, 4)
    clock.shift(SCENE)
    look()
    look_while_paused()
    cast.ride(bout, 20, 4, 50)
    clock.shift(SCENE)
    assert look().get_by_text("collects 20").locator("visible=true").count() == len(guests)
