"""The table screen between bouts. Pages are rendered here, and measured one after another in one browser page."""

from functools import lru_cache
from random import Random

import pytest
from bs4 import BeautifulSoup

from rules.draws import Status
from tests.browser.boards import CAMPAIGN, LONG, LONGEST, SHORT, WIDE, Staged, turned_pages
from tests.browser.fit import TV_SIZES, misfits_of_each
from tests.browser.screens import TV
from tournaments.campaigns.models import Knight
from tournaments.heraldry.arms import roll_arms
from tournaments.screens.board.lobby import lobby_pages
from tournaments.screens.board.turning import Foot, turned
from tournaments.tourneys.details import Disqualified, Withdrew

MIXED = SHORT + LONG
# The format, the field, its names, how many stages to step over, and other terms.
TOURNEYS = [
    ("single", 2, LONGEST, 1, {"name": "W" * 60}),
    ("single", 5, WIDE, 1, {"third_place": True, "prize": "W" * 280}),
    ("single", 16, SHORT, 1, {"third_place": True, "prize": "A purse of five hundred crowns. " * 8}),
    ("single", 21, MIXED, 2, {"name": "The Grand Midsummer Tourney of the Western Marches of Anuire"}),
    ("single", 16, MIXED, 2, {"banners": 4, "show": True}),
    ("single", 8, LONGEST, 3, {"banners": 6}),
    ("swiss", 40, WIDE, 8, {"banners": 40}),
    ("single", 128, SHORT, 3, {}),
    ("double", 3, WIDE, 1, {}),
    ("double", 8, LONGEST, 3, {}),
    ("double", 18, MIXED, 2, {}),
    ("double", 100, SHORT, 6, {}),
    ("round-robin", 5, WIDE, 3, {}),
    ("round-robin", 32, MIXED, 20, {}),
    ("round-robin", 12, MIXED, 2, {"groups": 3, "knockout": 4, "third_place": True}),
    ("round-robin", 40, WIDE, 4, {"groups": 8, "knockout": 16, "show": True}),
    ("swiss", 9, LONGEST, 2, {"knockout": 2}),
    ("single", 3, LONGEST, 2, {"rulings": {"challenges": [{"seed": 3, "for_title": True}], "outsiders": 1}}),
    ("swiss", 3, LONGEST, 1, {}),
    ("swiss", 33, WIDE, 4, {}),
    ("swiss", 128, SHORT, 8, {}),
    ("single", 16, WIDE, 2, {"show": True, "third_place": True, "prize": "W" * 280}),
    ("double", 6, LONGEST, 2, {"show": True}),
    ("round-robin", 9, MIXED, 5, {"show": True}),
    ("pas-d-armes", 1, LONGEST, 1, {"backdrop": "crossroads", "prize": "W" * 280}),
    ("pas-d-armes", 4, LONGEST, 1, {"takes_over": True, "show": True, "banners": 2}),
    ("pas-d-armes", 7, WIDE, 3, {"backdrop": "bridge"}),
    ("pas-d-armes", 60, MIXED, 30, {"takes_over": True}),
]


@lru_cache
def parsed(html):
    return BeautifulSoup(html, "html.parser")


def texts(pages, **attributes):
    groups = (group for html in pages for group in parsed(html)("g", **attributes))
    return {"".join(line.text for line in group("text")) for group in groups}


def assert_nobody_is_missing(staged, pages):
    now, shown = staged.now, texts(pages)
    due = [match for match in now.draw.matches.values() if match.status == Status.READY]
    seeds = {seed for match in due for seed in (match.a, match.b)}
    if now.draw.ties:
        due, seeds = [], now.entrants
    elif staged.tournament.knockout and due and due[0].stage == "play-off":
        due = [match for match in due if (match.stage, match.round) == ("play-off", min(each.round for each in due))]
        seeds = now.entrants
    elif staged.tournament.knockout and due and due[0].stage != "main":
        assert now.draw.qualified >= seeds
    elif staged.tournament.format in ("round-robin", "swiss") or now.draw.finished:
        due, seeds = [match for match in due if match.round == due[0].round or match.stage != "main"], now.entrants
    if staged.tournament.format == "pas-d-armes":
        due, seeds = [], now.entrants
    assert {str(match.number) for match in due} <= texts(pages, class_="board-number")
    for seed in seeds:
        name, out = now.entrants[seed].name, now.states[seed].out_as
        assert (f"{name} ({out})" if out else name) in shown
    assert {banner.name for banner in staged.banners} <= shown
    for number, html in enumerate(pages, 1):
        assert (f"Page {number} of {len(pages)}" in html) == (len(pages) > 1)


def stages_of_tourneys():
    for format, size, names, step, terms in TOURNEYS:
        for at, staged in enumerate(Staged(format, size, names, **terms).stages()):
            if at % step == 0 or staged.now.draw.finished:
                yield staged
    for size, names in (3, LONGEST), (3, SHORT), (9, WIDE):
        yield from Staged("round-robin", size, names).all_level().stages()
    staged = Staged("double", 6, LONGEST)
    staged.note(Disqualified("W" * 280), seed=1, recent=True)
    yield staged
    for seed in range(2, 7):
        staged.note(Withdrew(), seed=seed)
    yield staged


def lobby(count, names):
    random = Random(count)
    guests = [
        {
            "name": f"{names[at % len(names)][:57]}{at}",
            "knights": [Knight(name=f"Sir {at}", arms=roll_arms(random).code)],
        }
        for at in range(count)
    ]
    pages = lobby_pages(Foot().body, CAMPAIGN, "https://jousting.a-long-name.example.org:8443", guests)
    html = turned_pages(lambda moment: {"title": CAMPAIGN.name} | turned(pages, Foot(), moment))
    assert {name for each in guests for name in (each["name"], each["knights"][0].name)} <= texts(html)
    return html


@pytest.mark.long
def test_every_page_of_the_board_fits(screens, cast):
    pages = [*lobby(0, SHORT), *lobby(3, WIDE), *lobby(8, LONGEST), *lobby(60, MIXED)]
    for staged in stages_of_tourneys():
        assert_nobody_is_missing(staged, shown := staged.pages())
        pages += shown
    table = screens.open(f"/table/{cast.campaign.table_key}/", device=TV, reduced_motion="reduce")
    for size in TV_SIZES:
        table.set_viewport_size(size)
        found = misfits_of_each(table, "stage", list(dict.fromkeys(pages)))
        assert [faults for faults in found if faults] == []
        assert table.locator(".screen-head").bounding_box()["height"] <= 0.07 * size["height"]
