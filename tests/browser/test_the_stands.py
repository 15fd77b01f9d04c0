"""The stands: an onlooker's phone, the DM's tray, and the crowd and the book on the table screen."""

from datetime import timedelta

import pytest
from django.db import transaction
from playwright.sync_api import expect

from tests.browser.fit import TV_SIZES, misfits
from tests.browser.screens import LAPTOP, PHONE
from tests.browser.stills import Stills, whole_page
from tests.browser.test_the_scene import AT_THE_HELM, LONG_NAMES, REVISITED
from tests.cast import Actor, open_ride

# Thirty characters each.
PUNTERS = [f"Wilhelmina Mortimer-Wyndham {number:02}" for number in range(9)]
# What a TV before Chrome 105 makes of the style sheets.
DROP_HAS = """() => [...document.styleSheets].forEach(function drop(parent) {
  for (const [at, rule] of [...[...parent.cssRules].entries()].reverse()) {
    if (rule.selectorText?.includes(":has(")) parent.deleteRule(at);
    else if (rule.media) drop(rule);
  }
})"""


def crowded_bout(cast):
    """Long names everywhere, with every guest in the book and calling."""
    for knight, name in zip((cast.aldric, cast.brenna), LONG_NAMES, strict=True):
        sheet = {"level": 10, "hit_points": 60, "lance_bonus": "+4", "shield_bonus": "+5", "played_by": "player"}
        cast.dm.submit("edit-sheet", knight.pk, name=name, **sheet)
    punters = [cast.watcher, *map(cast.join, PUNTERS)]
    terms = {"ruleset": "revisited", "revisited_deadly": True, "revisited_falls_to_lose": 2}
    bout = cast.tourney([cast.aldric, cast.brenna], stands=True, wagers=True, **terms).call(1, 2)
    for side in "ab":
        cast.dm.tap("set-price", bout.pk, side=side, pays="100")
    for at, punter in enumerate(punters):
        punter.tap("place-bet", bout.pk, side="ab"[at % 2], stake=100, pays="100", bets_seen=0)
        punter.tap("call-ride", open_ride(bout).pk, guess=("b", "a", "neither")[at % 3])
    return bout


def moments(cast, clock, bout):
    """An onlooker's page and the table's: before the first ride, and once each kind of ride has been told."""

    def pages():
        table = f"/table/{cast.campaign.table_key}/"
        return whole_page(cast.watcher, bout.get_absolute_url()), whole_page(Actor(), table)

    found = {"called": pages()}
    for end in ("a lance", "a fall", "both fall", "a death"):
        with transaction.atomic():
            cast.ride(bout, *REVISITED[end], a=AT_THE_HELM, b=AT_THE_HELM)
            clock.shift(timedelta(seconds=8))
            found[end] = pages()
            transaction.set_rollback(True)
    return found


@pytest.mark.long
def test_the_calls_are_in_view_on_a_small_phone_and_the_crowd_and_the_book_fit_the_table(chromium, cast, clock):
    pages, faults = moments(cast, clock, crowded_bout(cast)), []
    with Stills(chromium, PHONE, reduced_motion="reduce") as stills:
        for moment, (onlooker, _) in pages.items():
            page = stills.show(onlooker)
            page.evaluate("document.body.classList.toggle('holding', document.body.matches('.ridden'))")
            buttons = page.locator("[name=guess]").all()
            assert len(buttons) == (0 if moment == "a death" else 3)
            assert page.locator(".match-point").is_visible() == (moment in ("a fall", "both fall"))
            for button in buttons:
                box = button.bounding_box()
                assert min(box["width"], box["height"]) >= 60
                assert box["y"] + box["height"] <= 640
            ignored = ".unseen, .scene svg, .strip, .ride-notes .actions, .guessing-choices span"
            faults += [f"{moment}, phone: {each}" for each in misfits(page, ".bout-screen", 1 / 60, ignored)]
    with Stills(chromium, {}, reduced_motion="reduce") as stills:
        for moment, (_, table) in pages.items():
            page = stills.show(table)
            expect(page.locator(".benches")).to_be_visible()
            assert page.locator(".book").is_visible() == (moment == "called")
            for size in TV_SIZES:
                page.set_viewport_size(size)
                found = misfits(page, ignore=".unseen, noscript, .scene svg, .strip-die")
                faults += [f"{moment}, {size['height']}: {each}" for each in found]
            page.evaluate("document.body.classList.add('playing')")
            for size in TV_SIZES:
                page.set_viewport_size(size)
                scene = page.locator(".scene").bounding_box()
                assert scene["width"] * scene["height"] >= size["width"] * size["height"] / 2
                assert page.locator(".benches").bounding_box()["y"] >= scene["y"] + scene["height"]
            page.evaluate(DROP_HAS)
            benches = page.locator(".benches").bounding_box()
            for line in page.locator(".screen-terms").all():
                assert benches["y"] + benches["height"] <= line.bounding_box()["y"]
    assert not faults, "\n".join(faults)


@pytest.mark.long
def test_an_onlooker_is_led_to_the_bout_and_stakes_schemes_and_calls_there(brisk_screens, cast):
    terms = {"ruleset": "revisited", "revisited_falls_to_lose": 9, "stands": True, "wagers": True}
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", **terms)
    phone = brisk_screens.open(herald.tournament.get_absolute_url(), cast.watcher, reduced_motion="reduce")
    dm = brisk_screens.open(cast.dm.url("console", herald.pk), cast.dm, LAPTOP)
    phone.get_by_role("button", name="Hatch a scheme").click()
    phone.get_by_label("On which knight").select_option(label="Brenna")
    dm.locator(".next-action > .is-main").click()
    expect(phone.locator("[data-go]")).to_be_attached()
    phone.get_by_role("radio", name="Meddle").check()
    phone.get_by_role("button", name="Send it to the DM").click()
    phone.get_by_role("button", name="Both stay up").click()
    expect(phone.get_by_role("button", name="Both stay up")).to_have_attribute("aria-pressed", "true")
    phone.get_by_role("button", name="25 on Aldric").click()
    expect(phone.locator(".purse")).to_contain_text("75")
    dm.get_by_role("button", name="A scheme").click()
    dm.get_by_role("button", name="Caught").click()
    expect(phone.locator(".notice", has_text="you were caught!")).to_be_in_viewport()
    cast.ride(cast.campaign.bouts.get(), 1, 1)
    phone.reload()
    expect(phone.locator(".guessing-line")).to_contain_text(f"Right! +{cast.watcher.guest.guesses.get().pays} gold")
    expect(phone.get_by_role("button", name="Both stay up")).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="Scheme", exact=True).click()
    phone.get_by_label("On which knight").select_option(label="Aldric (riding: for the bout after)")
    phone.get_by_role("radio", name="Favour").check()
    phone.get_by_role("button", name="Pay 40 gold and send it").click()
    expect(phone.locator(".purse")).to_contain_text(str(35 + cast.watcher.guest.guesses.get().pays))
    phone.get_by_role("button", name="Scheme", exact=True).click()
    expect(phone.get_by_role("dialog")).to_contain_text("You get another in the next round.")


def test_a_rider_who_sends_a_scheme_is_back_at_their_pick(brisk_screens, cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", stands=True, format="double")
    phone = brisk_screens.open(herald.call(1, 2).get_absolute_url(), cast.anna, reduced_motion="reduce")
    phone.get_by_role("button", name="Hatch a scheme").click()
    phone.get_by_label("On which knight").select_option(index=2)
    phone.get_by_role("radio", name="Meddle").check()
    phone.get_by_role("button", name="Send it to the DM").click()
    expect(phone.locator(".pick-lead")).to_be_in_viewport()


def test_an_open_scheme_keeps_a_rider_from_their_bout_only_while_it_holds_their_words(brisk_screens, cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", stands=True)
    phone = brisk_screens.open(herald.tournament.get_absolute_url(), cast.anna)
    phone.get_by_role("button", name="Hatch a scheme").click()
    words = phone.get_by_label("How you go about it")
    words.fill("I loosen the girth")
    herald.call(1, 2)
    expect(phone.locator("[data-own-bout]")).to_be_attached()
    assert phone.evaluate("sessionStorage.followed").count("/bouts/") == 0
    expect(words).to_have_value("I loosen the girth")
    words.clear()
    expect(phone.locator("#rider_controls > form.pick")).to_be_visible()
