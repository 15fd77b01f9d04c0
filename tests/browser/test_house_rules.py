import pytest
from playwright.sync_api import expect

from tournaments.houserules.models import HouseRules


@pytest.mark.long
def test_a_dm_edits_the_tables_on_a_phone_and_sees_the_effect(screens, cast):
    page = screens.open(cast.dm.url("copy-rules", "revisited"), cast.dm)
    line, cell = page.locator("#in-a-line"), page.get_by_label("Chief Pale against Shield Low")
    expect(line).to_contain_text("3 of 8 aims", timeout=30_000)
    cell.fill("99")
    expect(line).to_contain_text("Chief Pale against Shield Low: Give a whole number")
    cell.fill("0")
    page.get_by_label("Dexter Fess against Steady Seat").fill("8")
    page.get_by_label("Sinister Fess against Lean Right").fill("10")
    expect(line).to_contain_text("6 of 8 aims, 5 of 6 seats", timeout=30_000)
    expect(page.locator("[data-was]")).to_have_count(3)
    expect(page.locator(".is-worth")).to_have_count(11)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("“Our rules” is saved.")).to_be_visible()
    assert HouseRules.objects.get().ruleset.base_numbers["CP"][5] == 0
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes").press("Enter")
    expect(page.get_by_text("“Our rules” is deleted.")).to_be_visible()
