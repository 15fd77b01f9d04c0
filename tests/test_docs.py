"""Every link and picture in the manual leads to a file, and to a heading that the file has."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def anchors_of(page):
    """As GitHub spells them."""
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    uncoded = re.sub(r"`[^`\n]*`", "", prose_of(page))
    return [link for link in re.findall(r'(?:\]\(|src=")([^)"\s]+)', uncoded) if "://" not in link]


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_every_link_resolves():
    assert [(page.name, link) for page in PAGES for link in links_of(page) if not resolves(link, page)] == []


def test_the_readme_lists_every_page():
    assert {ROOT / link.partition("#")[0] for link in links_of(PAGES[0])} >= set(PAGES[1:])
