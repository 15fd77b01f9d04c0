"""From a tap on "Turn on" to a notification. The subscription is a stand-in, since a real one needs the internet."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import watched
from tests.jousting_site.host import casts_site

SUBSCRIBING = """
PushManager.prototype.getSubscription = async () => null;
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  const { endpoint, ...keys } = SUBSCRIPTION;
  if (applicationServerKey !== SITE_KEY) throw new Error("That is not the site's key.");
  return { toJSON: () => ({ endpoint, keys }) };
};
"""
# Chromium stores a notice and then displays it. Asked for its notices in between, it deletes that one as no longer
# on display. So the test must not poll: it asks once, when the worker's own call has finished.
NOTING_WHEN_SHOWN = """() => {
  const show = registration.showNotification.bind(registration);
  self.shown = new Promise((done) => {
    registration.showNotification = (...notice) => show(...notice).then(done);
  });
}"""
SHOWN = (
    "async () => { await self.shown; return (await registration.getNotifications()).map((it) => [it.body, it.data]); }"
)
NOTING_GLOWS = """
Navigator.prototype.vibrate = () => true;
const { animate } = Element.prototype;
Element.prototype.animate = function (...how) {
  this.dataset.glowed = "";
  return animate.apply(this, how);
};
"""
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X)"


@pytest.fixture
def screens(chromium, transactional_db, services):
    diverted = {"DJANGO_SETTINGS_MODULE": "tests.tournaments.notices.diverted_settings"}
    with casts_site(SERVICES_PORT=str(services.port), **diverted) as site:
        yield from watched(chromium, site)


def test_a_player_turns_on_notices_and_one_is_shown(screens, cast, services):
    phone = services.new_phone(cast.anna)
    page = screens.open(cast.anna.url("hall"), cast.anna, permissions=["notifications"], user_agent=IPHONE)
    standing_in = SUBSCRIBING.replace("SUBSCRIPTION", json.dumps(phone.subscription))
    page.add_init_script(standing_in.replace("SITE_KEY", json.dumps(phone.site_key)))
    tools, workers = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda event: workers.extend(event["registrations"]))
    tools.send("ServiceWorker.enable")
    page.get_by_text("Menu").click()
    page.get_by_role("link", name="Notices").click()
    page.get_by_role("button", name="Turn on").click()
    expect(page.get_by_text("Delivered under a minute ago.")).to_be_visible()

    pushed = {"origin": screens.server.url, "registrationId": workers[0]["registrationId"]}

    [worker] = page.context.service_workers
    worker.evaluate(NOTING_WHEN_SHOWN)
    tools.send("ServiceWorker.deliverPushMessage", pushed | {"data": json.dumps(phone.shown[0])})
    assert worker.evaluate(SHOWN) == [["Notices reach this device.", cast.anna.url("notices")]]

    with page.expect_response("**/present/") as reported:
        page.reload()
    assert reported.value.status == 204

    manifest = tools.send("Page.getAppManifest")
    assert manifest["errors"] == []
    app = screens.open(json.loads(manifest["data"])["start_url"])
    expect(app.get_by_role("heading", name="Welcome, Anna")).to_be_visible()


def test_a_turn_glows_where_the_browser_only_pretends_to_vibrate(screens, cast):
    bout = cast.bout(ruleset="chainmail")
    page = screens.open(cast.anna.url("hall"), cast.anna)
    page.add_init_script(NOTING_GLOWS)
    page.goto(bout.get_absolute_url())
    expect(page.locator("#cue")).to_have_attribute("data-glowed", "")
