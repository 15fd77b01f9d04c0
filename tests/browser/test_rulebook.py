import re

import pytest
from django.urls import reverse

from rules.rulesets import RULESETS
from tests.browser.axe import serious_faults


def test_every_crib_sheet_prints_on_one_page(server, chromium):
    with chromium.new_context() as browser:
        page = browser.new_page()
        for key in RULESETS:
            page.goto(server.url + reverse("crib", args=[key]))
            page.evaluate("document.fonts.ready")
            for paper in ("A4", "Letter"):
                pdf = page.pdf(format=paper)
                assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1, (key, paper)


@pytest.mark.long
def test_the_pages_fit_a_small_phone_and_pass_axe(server, chromium):
    paths = [reverse("rules"), *(reverse(route, args=[key]) for route in ("ruleset", "crib") for key in RULESETS)]
    with chromium.new_context(viewport={"width": 320, "height": 640}) as browser:
        page = browser.new_page()
        for path in paths:
            page.goto(server.url + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
            for scheme in ("light", "dark"):
                assert serious_faults(page, scheme) == [], path
