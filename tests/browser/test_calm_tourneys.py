"""A tourney's pages keep to their sizes on a phone, and their folds tell the truth."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.long
SCREEN = 640


def height(page):
    return page.evaluate("document.documentElement.scrollHeight")


def toggle(page, fold):
    page.locator(f"#{fold} > summary").click()


def line(page, fold):
    return page.locator(f"#{fold} [data-setting]")


@pytest.fixture
def crowded(cast):
    """A party of four, and a DM with many knights of their own."""
    for player, knight in (("Cora", "Cedric"), ("Dan", "Dorcas")):
        cast.join(player, cast.knight(knight))
    for number in range(12):
        cast.knight(f"Sir Mordred of Orkney {number}", played_by="site")
    return cast


def test_the_terms_fit_with_any_one_fold_open(crowded, screens):
    dm = screens.open(crowded.dm.url("new-tourney"), crowded.dm)
    for preset in dm.locator("[name=preset]").all():
        preset.check()
        for fold in dm.locator("details.fold[open] > summary").all():
            fold.click()
        for fold in dm.locator("details.fold:visible").all():
            name = fold.get_attribute("id")
            assert line(dm, name).bounding_box()["height"] < 25, line(dm, name).text_content()
            toggle(dm, name)
            assert height(dm) <= 2.5 * SCREEN, name
            toggle(dm, name)
    dm.get_by_label("Game night").check()
    toggle(dm, "format")
    for format in ("round-robin", "swiss"):
        dm.locator("[name=format]").select_option(format)
        dm.get_by_label("Then a knockout").select_option("4")
        assert height(dm) <= 2.5 * SCREEN, format


def test_a_fold_says_its_setting_and_opens_on_a_fault(cast, screens):
    dm = screens.open(cast.dm.url("new-tourney"), cast.dm)
    expect(line(dm, "rules")).to_have_text("Chainmail Revisited · 2 falls")
    expect(line(dm, "format")).to_have_text("Single elimination · 3 falls in the final")
    expect(dm.locator(".peril")).to_be_hidden()
    dm.get_by_label("By the book").check()
    expect(dm.locator(".peril")).to_be_visible()
    expect(line(dm, "table")).to_have_text("Nothing extra")
    toggle(dm, "rules")
    dm.get_by_label("The forced seat").check()
    expect(line(dm, "rules")).to_have_text("Chainmail Revisited · The forced seat")
    dm.get_by_label("Ruleset").select_option("chainmail")
    expect(line(dm, "rules")).to_have_text("Chainmail")
    expect(dm.locator(".peril")).to_be_hidden()

    toggle(dm, "stakes")
    dm.get_by_label("Prizes by place").fill("5, 10")
    expect(line(dm, "stakes")).to_have_text("Prizes of 5, 10 gp")
    dm.get_by_role("button", name="Draft the draw").click()
    expect(dm.get_by_text("Put the largest prize first")).to_be_visible()
    expect(dm.locator("details[open]")).to_have_count(1)


def test_a_game_night_is_drafted_and_opened_on_calm_pages(crowded, screens):
    dm = screens.open(crowded.dm.url("new-tourney"), crowded.dm)
    dm.get_by_role("button", name="Draft the draw").click()
    expect(dm.get_by_role("button", name="Open the tourney")).to_be_in_viewport(ratio=1)
    dm.get_by_role("button", name="Add Sir Mordred of Orkney 0").click()
    expect(dm.locator("#riders li", has_text="The site")).to_contain_text("Sir Mordred of Orkney 0")
    expect(dm.locator(".estimate")).to_be_visible()
    assert height(dm) <= 3 * SCREEN


def test_the_console_and_an_entrants_page_are_short_and_a_fold_outlasts_a_redraw(cast, screens):
    herald = cast.tourney([cast.aldric, cast.brenna], more=14, deal=True)
    dm = screens.open(cast.dm.url("console", herald.pk), cast.dm)
    assert height(dm) <= 1.5 * SCREEN
    toggle(dm, "other-bouts")
    herald.call(1, 16)
    expect(dm.get_by_role("heading", name="Riding now")).to_be_visible()
    expect(dm.get_by_role("button", name="Start all")).to_be_visible()
    dm.goto(herald.entrant(2).get_absolute_url())
    assert height(dm) <= 1.5 * SCREEN
