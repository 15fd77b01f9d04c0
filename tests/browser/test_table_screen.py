import pytest
from playwright.sync_api import expect

from tests.browser.screens import TV
from tests.cast import STEADY, dice

# In each, both knights are thrown and hurt, and the bout goes on.
LONG_RIDES = {
    "chainmail": ({"aim": "FP", "position": 5}, ()),
    "revisited": (STEADY, (20, 20, 1, 70, 1, 1, 70, 1)),
}


@pytest.mark.parametrize("ruleset", LONG_RIDES)
def test_the_table_screen_shows_how_a_long_log_ends(screens, cast, ruleset):
    pick, faces = LONG_RIDES[ruleset]
    a, b = cast.knight("Dame Isolde of the Silver Marches"), cast.knight("Sir Bertrand of the Black Tower")
    bout = cast.bout(a, b, ruleset=ruleset)
    cast.dm.pick(bout, "a", pick)
    with dice(*faces):
        cast.dm.pick(bout, "b", pick)
    table = screens.open(f"/table/{cast.campaign.table_key}/", device=TV, reduced_motion="reduce")
    expect(table.locator(".told .lines li").last).to_be_in_viewport(ratio=0.99)
    expect(table.locator(".told .ride-title")).to_be_in_viewport(ratio=0.99)
