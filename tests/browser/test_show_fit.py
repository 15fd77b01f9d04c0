"""Every picture of the show, with ordinary words and with the longest, at rest and with reduced motion."""

from datetime import timedelta

import pytest

from tests.browser.fit import TV_SIZES, misfits
from tests.browser.screens import TV
from tests.browser.stills import Stills, whole_page
from tests.cast import Actor, dice
from tournaments.bouts.models import Rider
from tournaments.core import limits

ORDINARY = ("Dame Isolde of Silver Marches ", "Who swam the moat at Ravenglass in most of a suit of armour. " * 5)
WIDEST = ("W" * 29, "WWWWWWW " * 35)
LONGEST = ("WWWWWWWW " * 7)[:59], "W" * 280
IGNORED = ".unseen, noscript, .scene svg, .strip"


def pictures(cast, clock, name, line, /, **terms):
    """Yields the class of each picture, with the table screen's page at that time."""

    def shown(picture, after=0):
        clock.shift(timedelta(seconds=after))
        return picture, whole_page(Actor(), f"/table/{cast.campaign.table_key}/")

    sheet = {"known_as": line[: limits.KNOWN_AS_LENGTH], "played_by": "site"}
    field = [cast.knight(f"{name}{seed}", level=9 - seed, **sheet) for seed in range(1, 5)]
    herald = cast.draft(field, name=f"{name}T", show=True, ruleset="revisited", revisited_deadly=True, **terms)
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias=f"{name}M")
    herald.open()
    yield shown(".board")
    bout = herald.call(2, 3)
    yield shown(".introduction")
    herald.tend(2, "unmask")
    yield shown(".is-unmasking")
    dealt_to = cast.join(name[:30].strip()).guest
    Rider.objects.filter(bout=bout).update(boon=line[: limits.NAME_LENGTH], guest=dealt_to)
    yield shown(".introduction", 8)
    cast.dm.tap("proclaim", bout.pk, text=line[: limits.LINE_LENGTH])
    yield shown(".taunt")
    with dice(1, 20, 5, 100):
        herald.call(1, 4, then="ride")
    yield shown(".upshot b")
    yield shown(".is-death", 6)
    herald.intervene("declare", bout, winner="a")
    clock.shift(timedelta(seconds=20))
    herald.beats(4, 2)
    yield shown(".is-champion")
    clock.shift(timedelta(seconds=20))
    herald = cast.tourney(field[1:3], format="round-robin", show=True, ruleset="revisited", revisited_deadly=True)
    with dice(20, 20, 5, 100, 5, 100):
        herald.call(1, 2, then="ride")
    yield shown(".is-death .moment-knight + .moment-knight", 6)
    clock.shift(timedelta(seconds=60))
    herald, label = cast.tourney(field[1:3]), line[: limits.NAME_LENGTH]
    cast.dm.submit("entrant", herald.pk, herald.entrant(1).pk, boon="", **{"boon-label": label, "boon-secret": True})
    url = cast.dm.url("expose", herald.pk, herald.entrant(1).pk, herald.now.states[1].boon.pk)
    cast.dm.submit(url, sequel=list(cast.dm.get(url).context["form"].sequels)[1], found_by=label)
    yield shown(".is-exposure")


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "terms"),
    [
        (ORDINARY, {"wagers": True, "stands": True}),
        (WIDEST, {"stands": True, "clock": 86400}),
        (LONGEST, {"wagers": True}),
    ],
)
def test_every_picture_of_the_show_fits(chromium, cast, clock, words, terms):
    pages = list(pictures(cast, clock, *words, **terms))
    with Stills(chromium, TV, reduced_motion="reduce") as stills:
        for picture, html in pages:
            page = stills.show(html)
            assert page.locator(picture).is_visible()
            assert page.evaluate("document.getAnimations().length") == 0
            for size in TV_SIZES:
                page.set_viewport_size(size)
                assert misfits(page, ignore=IGNORED) == [], picture
