"""The DM's box for the next challenger, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.tournaments.bridge.test_comers import hold


@pytest.mark.long
def test_send_in_takes_the_alias_and_ending_asks_first(cast, screens):
    bridge = hold(cast)
    bridge.comes("Sir Bors de Ganis of the Far Northern Isle")
    bridge.won_by("a")
    dm = screens.open(cast.dm.url("console", bridge.pk), cast.dm)
    dm.get_by_text("Players, disguises and ending").click()
    dm.get_by_label("Masked, under the alias").fill("The Red Knight")
    with dm.expect_navigation():
        dm.get_by_role("button", name="Send in Brenna").click()
    assert bridge.entrant(4).alias == "The Red Knight"

    dm.get_by_text("Players, disguises and ending").click()
    dm.get_by_role("button", name="Remove Sir Bors").click()
    expect(dm.get_by_text("Waiting to ride: The Red Knight.")).to_be_visible()

    expect(dm.get_by_role("button", name="End the contest")).to_be_visible()
    dm.get_by_role("button", name="End the contest").click()
    expect(dm.locator("#confirm")).to_contain_text("crown its champion? Those who wait are sent away: The Red Knight.")
    assert not bridge.now.draw.finished
    with dm.expect_navigation():
        dm.locator("#confirm [value=yes]").click()
    assert bridge.now.draw.champion == 1
