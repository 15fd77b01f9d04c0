"""The longest names, with nowhere to break them, on a small phone."""

import pytest
from playwright.sync_api import expect

KNIGHT, PLAYER = "K" * 60, "P" * 60


@pytest.mark.long
def test_no_page_of_a_tourney_scrolls_sideways(cast, screens):
    cast.campaign.knights.filter(pk=cast.aldric.pk).update(name=KNIGHT)
    cast.campaign.guests.filter(name="Anna").update(name=PLAYER)
    herald = cast.tourney([cast.aldric, cast.brenna], wagers=True)
    bout = herald.call(1, 2)
    dm = screens.open(bout.get_absolute_url(), cast.dm, reduced_motion="reduce")
    expect(dm.get_by_text(f"Waiting for {PLAYER}, who plays {KNIGHT}")).to_be_visible()
    widths = {}
    for route, pk in (("bout", bout.pk), ("console", herald.pk), ("tourney", herald.pk)):
        dm.goto(cast.dm.url(route, pk))
        widths[route] = dm.evaluate("document.documentElement.scrollWidth")
    assert set(widths.values()) == {dm.viewport_size["width"]}, widths
