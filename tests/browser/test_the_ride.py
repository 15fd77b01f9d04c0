"""The pick screen and the reveal, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.screens import LAPTOP, choose, commit
from tests.browser.stills import SEEK
from tests.cast import LOSING, SAFE, WINNING


def test_the_pick_screen_fits_a_small_phone_and_is_light(screens, cast):
    bout = cast.bout(cast.aldric, cast.knight("Ermengard the Exceedingly Long-Winded of Coldharbour"))
    page = screens.open(bout.get_absolute_url(), cast.anna)
    expect(page).to_have_title("Your turn · A joust · Morgan's campaign")
    expect(page.locator(".chances")).to_be_visible()
    for control in page.locator("form.pick :is(label, button)").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["y"] + box["height"] <= 640
    page.wait_for_load_state("load")
    sizes = page.evaluate("[...performance.getEntries()].map(entry => entry.transferSize ?? 0)")
    assert 50_000 < sum(sizes) <= 200_000


@pytest.mark.long
def test_choosing_explains_itself_survives_the_foes_pick_and_stays_face_down(screens, cast):
    bout = cast.bout()
    anna, bram = (screens.open(bout.get_absolute_url(), actor) for actor in (cast.anna, cast.bram))
    choose(anna, "Chief Pale", "Lower Helm")
    anna.get_by_role("radio", name="Helm, helm").check()
    expect(anna.locator(".posture").first).to_contain_text("Can't reach the helm from here")
    expect(anna.get_by_role("radio", name="Lower Helm")).not_to_be_checked()
    commit(bram)
    expect(anna.locator(".corner.is-b .corner-status")).to_have_text("Ready")
    anna.context.set_offline(True)
    expect(anna.locator("#offline")).to_be_visible()
    anna.context.set_offline(False)
    expect(anna.locator("#offline")).to_be_hidden()
    expect(anna.get_by_role("radio", name="Helm, helm")).to_be_checked()
    anna.get_by_role("button", name="Study").click()
    expect(anna.get_by_role("dialog")).to_contain_text("Nobody has seen them ride")
    expect(bram.locator(".face-down")).to_be_visible()
    assert "Top," not in bram.locator("#rider_controls").inner_text()
    bram.get_by_text("Tap to look").click()
    assert "Top, from Steady Seat" in bram.locator("#rider_controls").inner_text()


@pytest.mark.long
def test_the_reveal_keeps_its_secret_until_the_log_reaches_it(screens, cast):
    bout = cast.bout(ruleset="chainmail")
    anna, watcher = (screens.open(bout.get_absolute_url(), actor) for actor in (cast.anna, cast.watcher))
    watcher.clock.install()
    watcher.reload()
    watcher.clock.pause_at(watcher.evaluate("Date.now() / 1000 + 1"))
    cast.bram.pick(bout, "b", LOSING)
    commit(anna, "Fess Pale")
    expect(watcher.locator("body.playing")).to_have_count(1)
    # The page takes no more news until it has drawn a frame.
    watcher.clock.run_for(100)
    watcher.evaluate(SEEK, 4200)
    before_impact = watcher.locator(".score, .told").all_inner_texts()
    assert "aims centre, against Steady Seat" in before_impact[1]
    assert not any(word in " ".join(before_impact) for word in ("19", "won", "guess"))
    watcher.evaluate("document.querySelector('.arena').mark = 'the same element'")
    expect(watcher.locator(".ride[data-over]")).to_have_count(1)
    assert watcher.evaluate("document.querySelector('.arena').mark") == "the same element"
    expect(watcher.locator(".verdict")).to_be_hidden()
    watcher.get_by_role("button", name="Skip").click()
    expect(watcher.locator(".verdict")).to_have_text("Aldric won the bout on points.", use_inner_text=True)
    assert "19 points" in watcher.locator(".score").inner_text()
    expect(watcher.locator("#announcer")).to_contain_text("Aldric won the bout on points.")
    watcher.get_by_role("button", name="Replay").click()
    expect(watcher.locator("body.playing")).to_have_count(1)


@pytest.mark.long
def test_a_rider_who_was_away_sees_the_ride_once_and_keeps_it_until_they_tap_on(screens, cast):
    bout = cast.bout(ruleset="chainmail")
    cast.ride(bout, a=SAFE, b=SAFE)
    watcher = screens.open(bout.get_absolute_url(), cast.watcher)
    assert "playing" not in watcher.evaluate("document.body.className")
    anna = screens.open("/", cast.anna)
    anna.clock.install()
    anna.clock.pause_at(anna.evaluate("Date.now() / 1000 + 1"))
    anna.goto(bout.get_absolute_url())
    expect(anna.locator("form.pick")).to_be_hidden()
    anna.get_by_role("button", name="Skip").click()
    anna.clock.resume()
    anna.reload()
    assert "playing" not in anna.evaluate("document.body.className")
    cast.bram.pick(bout, "b", {"aim": "CP", "position": 1})
    expect(anna.locator(".corner.is-b .corner-status")).to_have_text("Ready")
    expect(anna.locator("form.pick")).to_be_hidden()
    anna.get_by_role("button", name="The dice").click()
    expect(anna.get_by_role("dialog")).to_contain_text("Top right against Steady Seat: the table reads G")
    anna.get_by_role("button", name="Back to the ride").click()
    anna.get_by_role("button", name="Ride on").click()
    anna.reload()
    anna.get_by_role("button", name="Same as last ride").click()
    expect(anna.locator("body.playing")).to_have_count(1)


def test_a_whole_bout_by_keyboard(brisk_screens, cast):
    bout = cast.bout(ruleset="chainmail")
    page = brisk_screens.open(bout.get_absolute_url(), cast.anna, LAPTOP, reduced_motion="reduce")
    while not page.evaluate("document.activeElement.name === 'aim'"):
        page.keyboard.press("Tab")
    for presses_to_the_aim, foes_pick in ((3, SAFE), (5, LOSING)):
        cast.bram.pick(bout, "b", foes_pick)
        expect(page.locator("#rider_controls > form.pick [name=aim]").first).to_be_focused()
        for key in ["ArrowDown"] * presses_to_the_aim:
            page.keyboard.press(key)
        while not page.evaluate("document.activeElement.name === 'position'"):
            page.keyboard.press("Tab")
        while page.evaluate("document.activeElement.value") != "4":
            page.keyboard.press("ArrowDown")
        with page.expect_response("**/pick/"):
            page.keyboard.press("Enter")
        expect(page.locator("#announcer")).to_contain_text("aims top right" if foes_pick is SAFE else "aims centre")
        if foes_pick is SAFE:
            expect(page.get_by_role("button", name="Ride on")).to_be_focused()
            page.keyboard.press("Enter")
    expect(page.locator("#announcer")).to_contain_text("You won the bout on points.")


@pytest.mark.long
def test_one_device_hides_the_first_pick_behind_a_hand_over(screens, cast):
    page = screens.open(cast.bout(ruleset="chainmail", one_device=True).get_absolute_url(), cast.dm)
    commit(page, "Fess Pale")
    expect(page.locator("form.pick")).to_be_hidden()
    page.get_by_role("button", name="I ride for Brenna").click()
    assert page.locator("form.pick :checked").count() == 0
    commit(page, "Sinister Fess")
    expect(page.locator(".verdict")).to_have_text("Aldric won the bout on points.", use_inner_text=True)


@pytest.mark.long
def test_a_refusal_is_shown_and_a_new_phone_shares_the_seat(screens, cast):
    herald = cast.tourney([cast.aldric, cast.brenna], wagers=True)
    old = screens.open(herald.call(1, 2).get_absolute_url(), cast.anna)
    old.get_by_label("Stake on Aldric").fill("500")
    old.get_by_role("button", name="Bet on Aldric").click()
    expect(old.get_by_role("alert")).to_have_text("Stake a whole number from 1 to 100.")
    dm, new = screens.open(cast.dm.url("roster"), cast.dm), screens.open(cast.campaign.door_path)
    new.get_by_text("Been here before?").click()
    new.get_by_role("button", name="This is me (Anna)").click()
    dm.get_by_role("button", name="Let them in").click()
    expect(new.locator("form.pick")).to_be_visible()
    expect(old.locator("form.pick")).to_be_visible()


def test_the_dm_is_shown_what_an_undo_would_void(screens, cast):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double")
    first = herald.call(1, 2)
    cast.ride(first, a=WINNING, b=LOSING)
    herald.call(1, 2)
    page = screens.open(first.get_absolute_url(), cast.dm)
    page.get_by_role("button", name="Undo the ride").click()
    expect(page.get_by_role("dialog")).to_contain_text("Aldric against Brenna")
    page.get_by_role("button", name="Void it").click()
    page.get_by_role("button", name="Take back my last change").click()
    expect(page.locator(".log")).to_contain_text("The DM took back the undoing of ride 1.")


def test_arms_change_with_a_live_preview(screens, cast):
    page = screens.open(cast.anna.url("edit-arms", cast.aldric.pk), cast.anna)
    before = page.locator("figcaption").inner_text()
    page.get_by_role("button", name="Roll again").click()
    expect(page.locator("figcaption")).not_to_have_text(before)
    for label, value in (("Design", ""), ("Charge", ""), ("Field", "vert")):
        with page.expect_response("**/arms/?*"):
            page.get_by_label(label, exact=label != "Field").select_option(value)
    expect(page.locator("figcaption")).to_have_text("Vert")


def test_a_phone_that_slept_while_its_guest_was_removed_says_so_on_waking(screens, cast):
    page = screens.open(cast.bout().get_absolute_url(), cast.watcher)
    page.evaluate("document.dispatchEvent(new Event('freeze'))")
    cast.dm.destroy("remove-guest", cast.watcher.guest)
    page.evaluate("document.dispatchEvent(new Event('resume'))")
    expect(page.get_by_role("heading", name="Type your code")).to_be_visible()
