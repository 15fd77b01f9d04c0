"""One tap, one act."""

from playwright.sync_api import expect

from tests.browser.screens import LAPTOP
from tests.cast import open_ride

# Taps the middle of the element's present place as soon as it changes. iOS counts every tap as the first.
TAP_AS_IT_CHANGES = """selector => {
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  const before = document.querySelector(selector).textContent;
  window.tapped = new Promise((resolve) => document.addEventListener("htmx:finally:swap", () => {
    // While the site rides, a bar of progress stands in the button's place.
    if ((document.querySelector(selector)?.textContent ?? before) === before) return;
    const under = document.elementFromPoint(x + width / 2, y + height / 2);
    under.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
    resolve();
  }));
}"""
COUNT_POSTS = """() => {
  window.posts = 0;
  document.addEventListener("htmx:before:request", () => { window.posts += 1; });
}"""


def test_a_second_tap_on_a_plain_form_sends_nothing(screens, cast):
    page = screens.open(cast.dm.url("new-knight"), cast.dm)
    page.locator("[name=name]").fill("Cedric")
    sent = page.locator("main form").evaluate("""form => {
      const sent = [];
      addEventListener("submit", (event) => {
        if (!event.defaultPrevented) sent.push(new FormData(form).has("submission"));
        event.preventDefault();
      });
      form.noValidate = true;
      form.requestSubmit();
      form.requestSubmit();
      return sent;
    }""")
    assert sent == [True]


def test_a_second_tap_over_a_slow_link_is_not_sent_after_the_first(screens, cast):
    bout = cast.bout()
    page, held = screens.open(bout.get_absolute_url(), cast.dm, LAPTOP), []
    page.route(f"**{cast.dm.url('proclaim', bout.pk)}", lambda route: held.append(route))
    form = page.locator(f"form[hx-post='{cast.dm.url('proclaim', bout.pk)}']")
    page.evaluate(COUNT_POSTS)
    page.locator("#more > summary").click()
    form.get_by_role("textbox").fill("Oyez")
    form.get_by_role("button").click()
    form.get_by_role("button").click()
    held[0].continue_()
    expect(form.get_by_role("textbox")).to_have_value("")
    expect(page.locator(".log")).to_contain_text("Oyez")
    assert page.evaluate("posts") == bout.remarks.count() == 1


def test_a_second_tap_does_not_land_on_the_next_action_but_a_later_one_does(screens, cast):
    herald = cast.tourney([cast.aldric], more=3)
    page = screens.open(cast.dm.url("console", herald.pk), cast.dm, LAPTOP)
    action = ".next-action > .is-main"
    page.evaluate(COUNT_POSTS)
    page.evaluate(TAP_AS_IT_CHANGES, action)
    page.locator(action).click()
    page.evaluate("tapped")
    assert page.evaluate("posts") == 1
    page.locator(action, has_text="Start Aldric").click()
    page.wait_for_url("**/bouts/**")


def test_a_quick_tap_on_what_has_not_changed_counts(screens, cast):
    page = screens.open(cast.bout().get_absolute_url(), cast.anna)
    page.locator("label.posture", has_text="Steady Seat").click()
    page.get_by_role("button", name="Study").click(trial=True)
    page.get_by_role("button", name="Study").dispatch_event("click", {"detail": 2})
    expect(page.get_by_role("dialog")).to_be_visible()


def test_the_sites_own_dialog_asks_before_a_yield(screens, cast):
    bout = cast.bout()
    page = screens.open(bout.get_absolute_url(), cast.anna)
    page.evaluate(COUNT_POSTS)
    page.get_by_role("button", name="Yield").click()
    page.get_by_role("dialog", name="Yield the bout to Brenna?").get_by_role("button", name="No").click()
    page.get_by_role("button", name="Yield").click()
    assert page.evaluate("posts") == 0
    with page.expect_response(f"**{cast.anna.url('yield', open_ride(bout).pk)}"):
        page.get_by_role("button", name="Yes").click()
    expect(page.locator(".verdict")).to_contain_text("Brenna")
