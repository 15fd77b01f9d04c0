"""Whole evenings, as a DM and players with phones would have them."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from rules.record import replay
from tests.browser.screens import LAPTOP, TV, commit, ride_to_the_end
from tests.cast import PASSWORD

STILL = {"reduced_motion": "reduce"}


def join(screens, code, name, knight):
    page = screens.open("/", **STILL)
    page.get_by_label("Code").fill(code.lower())
    page.get_by_role("button", name="Join").click()
    page.get_by_label("Your name").fill(name)
    page.get_by_role("radio", name=knight).check()
    page.get_by_role("button", name="Join").click()
    return page


def found_a_campaign(screens):
    dm = screens.open(re.search(r"/invite/\S+", screens.server.output)[0], device=LAPTOP, **STILL)
    dm.get_by_label("Your name").fill("morgan")
    for field in dm.get_by_label("Password").all():
        field.fill(PASSWORD)
    dm.get_by_role("button", name="Create my account").click()
    dm.get_by_label("Name of a new campaign").fill("The Marches")
    dm.get_by_role("button", name="Create the campaign").click()
    return dm


@pytest.mark.long
def test_from_the_first_link_to_a_bout_in_each_ruleset_with_a_restart_on_the_way(fresh_screens):
    screens, random = fresh_screens, Random(1)
    dm = found_a_campaign(screens)
    hall, code = dm.url, dm.locator(".join-code").inner_text()
    riders = []
    for name, knight in (("Anna", "Aldric"), ("Bram", "Brenna")):
        riders.append(page := join(screens, code, name, "Create my own"))
        page.get_by_label("Name").fill(knight)
        expect(page.get_by_role("button", name="Save the knight")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Save the knight").click()
        expect(dm.locator("#company")).to_contain_text(knight)
    watcher = join(screens, code, "Wilma", "Just watch")
    for ruleset in ("revisited", "birthright", "chainmail"):
        dm.goto(hall)
        dm.get_by_role("link", name="Single joust").click()
        dm.get_by_label("Rider", exact=True).select_option(label="Aldric (Anna)")
        dm.get_by_label("Against").select_option(label="Brenna (Bram)")
        dm.locator("#rules > summary").click()
        dm.get_by_label("Ruleset").select_option(ruleset)
        expect(dm.locator(".peril")).to_be_hidden()
        dm.get_by_role("button", name="Start").click()
        watcher.goto(hall)
        watcher.locator("#lists a").first.click()
        for page in (*riders, watcher):
            expect(page).to_have_url(dm.url)
        if ruleset == "revisited":
            commit(riders[0], "Base", "Lower Helm")
            expect(watcher.locator(".corner.is-a .corner-status")).to_have_text("Ready")
            screens.server.kill()
            expect(riders[1].locator("#offline")).to_be_visible()
            screens.server.start()
            expect(riders[1].locator("#offline")).to_be_hidden()
            commit(riders[1])
            expect(watcher.locator("#ride-sums")).to_contain_text("Aldric aims at the base, and takes Lower Helm")
            expect(riders[0].locator(".committed")).to_have_count(0)
        ride_to_the_end(*riders, random=random)
        for page in (dm, watcher, *riders):
            expect(page.locator(".verdict")).to_have_text(riders[0].locator(".verdict").text_content())
        with watcher.expect_download() as download:
            watcher.get_by_role("link", name="Download the record").click()
        assert replay(json.loads(download.value.path().read_text())).state.outcome


@pytest.mark.long
def test_an_eight_knight_tourney_from_the_draw_to_the_podium(brisk_screens, cast):
    screens, random = brisk_screens, Random(2)
    phones = {
        name: screens.open(actor.url("hall"), actor, **STILL)
        for name, actor in (("Aldric", cast.anna), ("Brenna", cast.bram))
    }
    table = screens.open(f"/table/{cast.campaign.table_key}/", device=TV, **STILL)
    dm = screens.open(cast.dm.url("new-tourney"), cast.dm, **STILL)
    dm.get_by_label("By the book").check()
    dm.get_by_text("2 knights").click()
    dm.get_by_role("textbox", name="Name").fill("Harvest Tourney")
    dm.get_by_label("Plus generated").fill("6")
    dm.get_by_role("button", name="Draft the draw").click()
    dm.get_by_text("Who is likely to win").click()
    expect(dm.get_by_text("Chance of the title")).to_be_visible()
    dm.get_by_role("button", name="Open the tourney").click()
    for phone in phones.values():
        expect(phone).to_have_url(re.compile(r"/tourneys/\d+/$"))
        expect(phone.locator(".outlook")).to_contain_text("against")
    while not dm.get_by_role("link", name="Read the chronicle").is_visible():
        action = dm.locator(".next-action > .is-main")
        words, revision = action.text_content().strip(), dm.locator("#console").get_attribute("data-revision")
        if words.startswith("Read"):
            continue
        action.click()
        if words.startswith("Start"):
            expect(dm).to_have_url(re.compile(r"/bouts/\d+/$"))
            riders = [phone for name, phone in phones.items() if name in words]
            for phone in riders:
                expect(phone).to_have_url(dm.url)
            expect(table.locator(".score")).to_contain_text(next(name for name in phones if name in words))
            ride_to_the_end(*riders, random=random)
            for phone in riders:
                phone.get_by_role("link", name="To the tourney").click()
            dm.get_by_role("link", name="On to the console").click()
            dm.wait_for_url(re.compile("console"))
        else:
            expect(dm.locator("#console")).not_to_have_attribute("data-revision", revision)
            dm.reload()
    verdict = dm.locator(".podium h2").text_content()
    expect(table.locator(".board")).to_contain_text(verdict)
    for phone in phones.values():
        expect(phone.locator(".podium h2")).to_have_text(verdict)
