"""The scripts keep out of each other's way."""

import re
from pathlib import Path

TEMPLATES = Path(__file__).parents[1] / "templates"


def test_one_script_lends_its_names_to_the_others_and_the_rest_are_modules():
    """Plain scripts share one scope, where a function silently replaces another of its name."""
    tags = [tag for page in TEMPLATES.rglob("*.html") for tag in re.findall(r"<script[^>]*>", page.read_text())]
    plain = {re.search(r"static '(.+?)'", tag)[1] for tag in tags if 'type="module"' not in tag}
    # A browser that is too old for modules must still run the check that tells it so.
    assert plain == {"js/page.js", "js/browser-check.js", "vendor/htmx.min.js"}
