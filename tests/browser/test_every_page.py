import pytest

from tests.browser.axe import serious_faults
from tests.browser.tour import tour

NARROW = {"viewport": {"width": 320, "height": 640}}
# The parts that the stream fills in are checked with the rest.
STREAM_HAS_SPOKEN = """() => !document.body.dataset.stream || window.stream?.hasSpoken
  && !document.querySelector("#title_chances:empty")"""


@pytest.mark.long
def test_every_page_is_accessible_in_both_themes_and_fits_320_px(screens, cast):
    faults, pages = [], {}
    for name, actor, path in tour(cast):
        if actor not in pages:
            pages[actor] = screens.open("/healthz", actor, NARROW, reduced_motion="reduce")
        page = pages[actor]
        page.emulate_media(color_scheme="light")
        page.goto(path)
        page.wait_for_function(STREAM_HAS_SPOKEN)
        assert page.url.endswith(path), name
        page.evaluate("document.querySelectorAll('details.fold').forEach((fold) => { fold.open = true; })")
        if page.evaluate("document.documentElement.scrollWidth") > 320:
            faults.append(f"{name} scrolls sideways")
        found = serious_faults(page, "light")
        found += serious_faults(page, "dark", runOnly=["color-contrast", "link-in-text-block"])
        faults += [f"{name}: {fault}" for fault in found]
        page.goto("/healthz")
    assert faults == []
