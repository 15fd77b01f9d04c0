"""The table screen on a player's own phone."""

import pytest

from tests.browser.screens import PHONE
from tests.browser.stills import Stills, whole_page
from tests.browser.test_show_fit import ORDINARY, pictures

SMALLEST_WORDS = """picture => Math.min(...[...picture.querySelectorAll("h1, h2, p")]
  .filter((each) => each.innerText).map((each) => parseFloat(getComputedStyle(each).fontSize) * each.currentCSSZoom))"""


@pytest.mark.long
def test_the_show_can_be_read_on_an_upright_phone(chromium, cast, clock):
    shown = pictures(cast, clock, *ORDINARY, stands=True)
    pages = [(picture, whole_page(cast.watcher, cast.watcher.url("watch"))) for picture, _ in shown]
    with Stills(chromium, PHONE, reduced_motion="reduce") as stills:
        for picture, html in pages[1:]:
            page = stills.show(html)
            assert page.locator(picture).is_visible()
            assert page.locator(".introduction, .moment, .upshot").evaluate(SMALLEST_WORDS) >= 9.5, picture
            assert page.evaluate("document.documentElement.scrollWidth") == 360, picture
