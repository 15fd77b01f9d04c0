"""The scene of a ride: what a frame may give away, and whether the result fits its screen."""

import pytest
from django.db import transaction

from tests.browser.fit import TV_SIZES, misfits
from tests.browser.screens import PHONE
from tests.browser.stills import Stills, whole_page
from tests.cast import Actor

AT_THE_HELM = {"aim": "HELM", "position": 4}
# Both knights aim at the helm with a +4 lance, against a better shield, which can have every result.
REVISITED = {
    "a miss": (1, 1),
    "a helm": (8, 1),
    "a lance": (12, 1),
    "a fall": (20, 1, 5, 5),
    "both fall": (20, 20, 5, 5, 5, 5),
    "a death": (1, 20, 99),
}
# Initiative; each attack with its defence; and then for each knight the shock, any fall, and the lance.
BIRTHRIGHT = {
    "a miss": (9, 2, 20, 1, 20, 1, 1, 9, 1, 9),
    "a lance": (2, 9, 1, 10, 1, 10, 1, 1, 1, 9),
    "a fall": (9, 2, 10, 20, 1, 9, 3, 2, 9),
    "both fall": (5, 5, 10, 20, 10, 20, 3, 2, 1, 3, 2, 1),
}
# Chainmail has no dice, so its picks decide. These are aims against Steady Seat, which leave the riders' seats alike.
CHAINMAIL = {
    "a glance": ("SC", "SC"),
    "a lance": ("CP", "SC"),
    "a helm": ("HELM", "SC"),
    "a fall": ("FP", "SC"),
    "both fall": ("FP", "FP"),
}
BEFORE_THE_DICE = (500, 1700, 2750)
# With one first name between them, neither can be shortened.
LONG_NAMES = ("Wilhelmina Mortimer-Wyndhamber", "Wilhelmina Wolfram Ravenswoode")


def pages_after(cast, bout, *faces, **picks):
    """The rider's, an onlooker's and the table's page just after a ride, which is then taken back."""
    with transaction.atomic():
        cast.ride(bout, *faces, **picks)
        path, table = bout.get_absolute_url(), f"/table/{cast.campaign.table_key}/"
        pages = whole_page(cast.anna, path), whole_page(cast.watcher, path), whole_page(Actor(), table)
        transaction.set_rollback(True)
    return pages


def endings(cast, ruleset):
    for knight, name in zip((cast.aldric, cast.brenna), LONG_NAMES, strict=True):
        sheet = {"level": 10, "hit_points": 60, "lance_bonus": "+4", "shield_bonus": "+5", "played_by": "player"}
        cast.dm.submit("edit-sheet", knight.pk, name=name, **sheet)
    bout = cast.bout(ruleset=ruleset, birthright_falls_to_lose=1)
    if ruleset == "revisited":
        return {end: pages_after(cast, bout, *dice, a=AT_THE_HELM, b=AT_THE_HELM) for end, dice in REVISITED.items()}
    if ruleset == "birthright":
        return {end: pages_after(cast, bout, *dice, a={}, b={}) for end, dice in BIRTHRIGHT.items()}
    return {
        end: pages_after(cast, bout, a={"aim": a, "position": 4}, b={"aim": b, "position": 4})
        for end, (a, b) in CHAINMAIL.items()
    }


@pytest.mark.long
@pytest.mark.parametrize("ruleset", ["revisited", "birthright"])
def test_frames_are_the_same_whatever_the_dice_until_they_land(chromium, cast, clock, ruleset):
    pages = endings(cast, ruleset)
    for screen, device in ((0, PHONE), (2, {"viewport": {"width": 960, "height": 540}})):
        with Stills(chromium, device) as stills:
            frames = {}
            for end, html in pages.items():
                stills.show(html[screen])
                frames[end] = [stills.frame(moment) for moment in (*BEFORE_THE_DICE, 6900)]
        *early, last = zip(*frames.values(), strict=True)
        assert [len(set(moment)) for moment in early] == [1] * len(BEFORE_THE_DICE)
        assert len({moment[0] for moment in early}) == len(BEFORE_THE_DICE)
        assert len(set(last)) == len(pages)


@pytest.mark.long
def test_with_reduced_motion_nothing_moves_and_no_result_comes_sooner(chromium, cast, clock):
    pages, frames = endings(cast, "revisited"), {}
    with Stills(chromium, PHONE, watches=True, reduced_motion="reduce") as stills:
        for end, (html, *_) in pages.items():
            page = stills.show(html)
            frames[end] = [stills.frame(moment) for moment in (2100, 3300, 6300)]
            assert not page.locator(".verdict").is_visible()
    before, until_the_dice_land, after = zip(*frames.values(), strict=True)
    assert len({*before, *until_the_dice_land}) == 1
    assert len(set(after)) == len(pages)


@pytest.mark.long
def test_in_chainmail_nothing_but_the_picks_shows_before_the_impact(chromium, cast, clock):
    """With no dice to vary, the picks' own marks are left out: the panels that name them, and each lance's angle."""
    pages, frames = endings(cast, "chainmail"), {}
    with Stills(chromium, PHONE) as stills:
        for end, (html, *_) in pages.items():
            page = stills.show(html)
            page.evaluate("""() => {
              for (const pick of document.querySelectorAll(".blow-match")) pick.style.visibility = "hidden";
              for (const each of document.querySelectorAll("[class*=aims-]")) each.style.setProperty("--aim", "0deg");
            }""")
            frames[end] = [stills.frame(moment) for moment in (1700, 4250, 6900)]
    assert [len(set(moment)) for moment in zip(*frames.values(), strict=True)] == [1, 1, len(pages)]


@pytest.mark.long
@pytest.mark.parametrize("ruleset", ["revisited", "birthright", "chainmail"])
def test_every_result_fits_a_small_phone_and_the_table_screen(chromium, cast, clock, ruleset):
    pages, faults = endings(cast, ruleset), []
    with Stills(chromium, PHONE, reduced_motion="reduce") as stills:
        for end, (rider, onlooker, _) in pages.items():
            for who, html in (("rider", rider), ("onlooker", onlooker)):
                page = stills.show(html)
                found = misfits(page, ".bout-screen", 1 / 60, ".unseen, .scene svg, .strip, .ride-notes .actions")
                faults += [f"{end}, {who}: {fault}" for fault in found]
                assert page.locator(".scene").bounding_box()["height"] >= 88
                assert page.locator(".ride-bar .is-main:visible").count() == 1 or who == "onlooker"
    with Stills(chromium, {}, reduced_motion="reduce") as stills:
        for end, (*_, table) in pages.items():
            page = stills.show(table)
            for size in TV_SIZES:
                page.set_viewport_size(size)
                found = misfits(page, ignore=".unseen, noscript, .scene svg, .strip-die")
                faults += [f"{end}, {size['height']}: {fault}" for fault in found]
                scene = page.locator(".scene").bounding_box()
                assert scene["width"] * scene["height"] >= size["width"] * size["height"] / 2
    assert not faults, "\n".join(faults)
