"""Holding the bridge, with the DM's taps counted."""

import pytest
from playwright.sync_api import expect

from tests.cast import Herald
from tournaments.bouts.models import Bout

STILL = {"reduced_motion": "reduce"}
COUNT_TAPS = (
    """addEventListener("pointerdown", () => { sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1; })"""
)


def taps(page):
    return int(page.evaluate("sessionStorage.taps"))


@pytest.mark.long
def test_three_taps_and_a_name_to_the_first_pick_and_one_to_each_next_challenger(cast, brisk_screens):
    dm, anna = (brisk_screens.open(actor.url("hall"), actor, **STILL) for actor in (cast.dm, cast.anna))
    dm.add_init_script(COUNT_TAPS)
    dm.reload()
    dm.get_by_role("link", name="Game night").tap()
    dm.get_by_label("Hold the bridge").tap()
    dm.keyboard.type("Sir Kay")
    ride = dm.get_by_role("button", name="Ride", exact=True)
    expect(ride).to_be_in_viewport(ratio=1)
    ride.tap()
    expect(anna.get_by_role("group", name="Aim at")).to_be_visible()
    expect(anna.get_by_role("heading", name="Sir Kay")).to_be_visible()
    assert taps(dm) == 3

    for number, name in enumerate(["Sir Bors", "Dame Orla"], 4):
        Herald(cast.dm, cast.campaign.tournaments.get()).intervene("declare", Bout.objects.last(), winner="a")
        dm.get_by_label("Who comes next?").tap()
        dm.keyboard.type(f"{name}\n")
        for page in (dm, anna):
            expect(page.get_by_role("heading", name=name)).to_be_visible()
        expect(anna.get_by_role("group", name="Aim at")).to_be_visible()
        assert taps(dm) == number
