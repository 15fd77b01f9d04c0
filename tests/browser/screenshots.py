"""`make screenshots`: the README's pictures, taken of the real site. It borrows the tests' fixtures through pytest."""

import sys
from random import Random

import pytest

from tests.browser.screens import PHONE, TV, choose
from tests.server import ROOT

PICTURES = ROOT / "docs" / "pictures"


def test_take_the_pictures(screens, cast):
    from tournaments.core.chance import chance_from

    cast.dm.submit("settings", name="The Marches", joining_open=True, show_odds=True)
    knights = {
        cast.aldric: ("Aldric of the Fens", 7, {"field": "gules", "charge": "lion", "charge_tincture": "or"}),
        cast.brenna: ("Brenna the Unbowed", 11, {"field": "azure", "design": "chevron", "second": "argent"}),
    }
    for knight, (name, level, arms) in knights.items():
        cast.dm.submit("edit-sheet", knight.pk, name=name, level=level)
        cast.dm.submit("edit-arms", knight.pk, **arms)
    with chance_from(Random(3)):
        herald = cast.tourney(knights, more=2, ruleset="revisited", revisited_falls_to_lose=2, stands=True, show=True)
    herald.beats(1, 4)
    herald.beats(2, 3)
    bout = herald.call(1, 2)

    phone = screens.open(bout.get_absolute_url(), cast.anna, PHONE, device_scale_factor=1.5)
    phone.locator(".chances").wait_for()
    choose(phone, "Dexter Chief", "Shield High")
    phone.screenshot(path=PICTURES / "pick.png", animations="disabled")
    assert phone.locator("form.pick :is(.target, .posture) :checked").count() == 2

    table = screens.open(
        f"/table/{cast.campaign.table_key}/", device=TV, reduced_motion="reduce", device_scale_factor=0.75
    )
    onlooker = screens.open(bout.get_absolute_url(), cast.watcher, PHONE, device_scale_factor=1.5)
    onlooker.locator("#guess-a").click()
    onlooker.locator("#guess-a[aria-pressed=true]").wait_for()
    onlooker.screenshot(path=PICTURES / "stands.png", animations="disabled")
    table.get_by_text("They have never met.").wait_for(timeout=60_000)
    table.locator(".chances").wait_for()
    table.screenshot(path=PICTURES / "introduction.png")

    cast.ride(bout, 15, 12, 64, a={"aim": "DC", "position": 5}, b={"aim": "SF", "position": 4})
    phone.get_by_role("button", name="Ride on").wait_for()
    phone.screenshot(path=PICTURES / "ride.png", animations="disabled")
    table.locator(".ride:not([data-playing]) .strip").first.wait_for()
    table.locator(".chances").wait_for()
    table.screenshot(path=PICTURES / "table.png")


if __name__ == "__main__":
    sys.exit(pytest.main(["--quiet", __file__]))
