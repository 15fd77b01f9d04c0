"""What reaches a player wherever they are: calls, dialogs, notices and the menu."""

import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.cast import Actor, open_ride

WHOLLY = {"ratio": 1}
LISTENING = "() => window.stream?.readyState === EventSource.OPEN"
# A headless browser shows every tab, so a test says which are hidden.
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def challenge(cast):
    cast.bram.submit("challenge", opponent=cast.aldric.pk, ruleset="chainmail")


def test_a_player_far_down_the_rules_sees_a_challenge_and_goes_to_the_bout(screens, cast):
    page = screens.open(reverse("ruleset", args=["revisited"]), cast.anna)
    page.get_by_role("heading", name="Credit").scroll_into_view_if_needed()
    challenge(cast)
    expect(page.get_by_role("button", name="Accept")).to_be_in_viewport(**WHOLLY)
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("form.pick")).to_be_visible()


def test_a_knock_is_seen_on_a_bouts_page_and_neither_moves_nor_covers_the_pick(screens, cast):
    page = screens.open(cast.bout(one_device=True).get_absolute_url(), cast.dm)
    expect(page.locator(".chances")).to_be_attached()
    pick = page.locator("form.pick").bounding_box()
    Actor().submit(reverse("this-is-me", args=[cast.campaign.join_key, cast.bram.guest.pk]))
    bar = page.get_by_role("button", name="Someone is knocking")
    expect(bar).to_be_in_viewport(**WHOLLY)
    assert page.locator("form.pick").bounding_box() == pick
    assert bar.bounding_box()["y"] + bar.bounding_box()["height"] <= pick["y"]
    bar.click()
    page.get_by_role("button", name="Let them in").click()
    expect(bar).to_be_hidden()


@pytest.mark.long
def test_a_call_waits_for_a_real_bout_to_end_and_then_for_its_last_ride_to_be_read(screens, cast):
    cedric, dagna = cast.knight("Cedric"), cast.knight("Dagna")
    cast.anna.tap("claim-knight", cedric.pk)
    first = cast.bout()
    page = screens.open("/healthz", cast.anna)
    page.clock.install()
    page.goto(first.get_absolute_url())
    second = cast.bout(cedric, dagna)
    expect(page.locator(".nudge-bar")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.evaluate("document.body.classList.add('holding')")
    cast.bram.tap("yield", open_ride(first).pk, side="b")
    expect(page.locator("form.pick")).to_have_count(0)
    expect(page.locator("[data-go]")).to_have_count(1)
    page.clock.run_for(7000)
    assert second.get_absolute_url() not in page.evaluate("sessionStorage.followed")
    page.clock.resume()
    page.wait_for_url(f"**{second.get_absolute_url()}")


def test_of_many_hidden_tabs_only_the_bouts_keeps_its_stream(screens, cast):
    bout = screens.open(cast.bout().get_absolute_url(), cast.anna)
    bout.evaluate(SET_HIDDEN, True)
    others = [bout.context.new_page() for _ in range(2)]
    for tab in others:
        tab.add_init_script(f"sessionStorage.followed = JSON.stringify([new URL('{bout.url}').pathname])")
        tab.goto(cast.anna.url("roster"))
        tab.wait_for_function(LISTENING)
        tab.evaluate(SET_HIDDEN, True)
    assert [tab.evaluate(LISTENING) for tab in (bout, *others)] == [True, False, False]
    others[0].evaluate(SET_HIDDEN, False)
    others[0].wait_for_function(LISTENING)


def test_a_dialog_opens_at_its_top_and_keeps_a_way_out_in_view(screens, cast):
    page = screens.open(cast.bout().get_absolute_url(), cast.anna, viewport={"width": 320, "height": 400})
    for _ in range(2):
        page.get_by_role("button", name="Study").click()
        expect(page.locator("#dialog-title")).to_be_in_viewport(**WHOLLY)
        page.get_by_role("dialog").evaluate("dialog => { dialog.scrollTop = dialog.scrollHeight; }")
        expect(page.get_by_role("button", name="Close")).to_be_in_viewport(ratio=0.99)
        page.get_by_role("button", name="Close").click()


def test_the_menu_closes_on_escape_and_on_tabbing_out(screens, cast):
    page = screens.open(reverse("rules"), cast.anna)
    menu, links = page.get_by_text("Menu", exact=True), page.get_by_role("navigation", name="Site").get_by_role("link")
    menu.press("Enter")
    links.first.press("Escape")
    expect(links).to_have_count(0)
    expect(menu).to_be_focused()
    menu.press("Enter")
    links.last.press("Tab")
    expect(links).to_have_count(0)


def test_a_refusals_link_is_shown_in_the_notice_as_text(screens, cast):
    page = screens.open(cast.anna.url("roster"), cast.dm)
    headers = {"Content-Type": "text/plain", "Refusal-Link": json.dumps(["To <Zoë>", "/rules/"])}
    page.route(f"**{cast.dm.url('sample-field')}", lambda route: route.fulfill(status=409, headers=headers, body="No."))
    page.locator(f"[hx-post='{cast.dm.url('sample-field')}']").click()
    page.get_by_role("alert").get_by_role("link", name="To <Zoë>").click()
    page.wait_for_url("**/rules/")


def test_an_iphone_stays_lit_during_a_bout_and_glows_at_its_turn(screens, cast):
    bout = cast.bout()
    page = screens.open("/healthz", cast.anna)
    page.add_init_script("""
      delete Navigator.prototype.vibrate;
      window.happened = [];
      navigator.wakeLock.request = async () => {
        happened.push("lit");
        return { release: () => happened.push("released") };
      };
      const { animate } = Element.prototype;
      Element.prototype.animate = function (...how) {
        if (this.id === "cue") happened.push("glow");
        return animate.apply(this, how);
      };""")
    page.goto(bout.get_absolute_url())
    assert page.evaluate("happened") == ["glow", "lit"]
    cast.bram.tap("yield", open_ride(bout).pk, side="b")
    page.wait_for_function("() => happened.includes('released')")


def test_the_table_screens_sound_resumes_after_the_screen_was_locked(screens, cast):
    page = screens.open(reverse("table", args=[cast.campaign.table_key]))
    page.evaluate("() => { AudioContext = class extends AudioContext { constructor() { window.audio = super(); } }; }")
    page.get_by_role("button", name="Sound is off").click()
    page.evaluate("audio.suspend()")
    page.evaluate(SET_HIDDEN, False)
    page.wait_for_function("() => audio.state === 'running'")


def test_only_a_browser_that_is_too_old_is_told_so(screens):
    page = screens.open("/")
    expect(page.get_by_text("too old")).to_have_count(0)
    page.add_init_script("delete window.HTMLDialogElement")
    page.reload()
    expect(page.get_by_text("This browser is too old")).to_be_visible()
