"""Phones, and the DM's screen, follow a tourney that runs itself."""

import re

import pytest
from playwright.sync_api import expect

from tests.cast import LOSING, WINNING
from tournaments.bouts.models import Bout

STILL = {"reduced_motion": "reduce"}


@pytest.mark.long
def test_every_screen_follows_to_the_result_but_never_out_of_a_form(cast, brisk_screens):
    watcher, dm = (brisk_screens.open(actor.url("roster"), actor, **STILL) for actor in (cast.watcher, cast.dm))
    typist = brisk_screens.open(cast.dm.url("new-knight"), cast.dm, **STILL)
    typist.get_by_label("Name").fill("Sir Half")
    herald = cast.tourney([cast.aldric, cast.brenna], pace="one")
    for page in (watcher, dm):
        expect(page).to_have_url(re.compile(r"/bouts/\d+/$"))

    # A bout calls once, so a guest can wander off.
    watcher.goto(cast.watcher.url("roster"))
    for page in (watcher, typist):
        expect(page.get_by_role("link", name="Watch")).to_be_visible()
    assert watcher.url.endswith(cast.watcher.url("roster"))

    bout = Bout.objects.get()
    cast.anna.pick(bout, "a", WINNING)
    cast.bram.pick(bout, "b", LOSING)
    result = re.compile(f"{herald.tournament.get_absolute_url()}$")
    for page in (watcher, dm):
        expect(page).to_have_url(result)
    expect(typist.get_by_role("link", name="The result")).to_be_visible()
    typist.get_by_label("Name").fill("")
    expect(typist).to_have_url(result)


@pytest.mark.long
def test_no_page_moves_while_it_holds_a_change(cast, brisk_screens):
    arms, sheet = (cast.dm.url(route, cast.aldric.pk) for route in ("edit-arms", "edit-sheet"))
    changes = [
        (arms, lambda page: page.get_by_role("button", name="Roll again").click()),
        (arms, lambda page: page.get_by_label("Field").select_option(index=3)),
        (sheet, lambda page: page.get_by_label("Played by").select_option("dm")),
        (cast.dm.url("settings"), lambda page: page.get_by_role("checkbox").first.click()),
        (cast.dm.url("new-bout"), lambda page: None),
    ]
    held = [brisk_screens.open(url, cast.dm, **STILL) for url, _ in changes]
    for page, (_, change) in zip(held, changes, strict=True):
        change(page)
    for page in held[:2]:
        expect(page.locator("form.is-unsent")).to_be_visible()
    untouched = brisk_screens.open(sheet, cast.dm, **STILL)
    cast.tourney([cast.aldric, cast.brenna], pace="one")
    expect(untouched).to_have_url(re.compile(r"/bouts/\d+/$"))
    for page, (url, _) in zip(held, changes, strict=True):
        expect(page.get_by_role("link", name="Watch")).to_be_visible()
        assert page.url.endswith(url)


def test_choosing_a_preset_fills_in_the_folded_terms(cast, screens):
    dm = screens.open(cast.dm.url("new-tourney"), cast.dm)
    expect(dm.get_by_role("button", name="Draft the draw")).to_be_in_viewport(ratio=1)
    dm.get_by_label("By the book").check()
    dm.get_by_text("2 knights").click()
    expect(dm.get_by_label("Pace")).to_have_value("hand")
    expect(dm.locator("[name=revisited_deadly]")).to_be_checked()
    dm.get_by_label("Game night").check()
    dm.get_by_label("Aldric").uncheck()
    expect(dm.get_by_label("Plus generated")).to_have_value("15")
    expect(dm.get_by_label("Falls in the final")).to_have_value("3")
    expect(dm.locator("[name=revisited_deadly]")).not_to_be_checked()
