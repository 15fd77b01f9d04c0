"""From a tap on "Turn on" to a notification. The subscription is a stand-in, since a real one needs the internet."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import watched
from tests.jousting_site.host import casts_site
from tests.wire import eventually

SUBSCRIBING = """
PushManager.prototype.getSubscription = async () => null;
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  const { endpoint, ...keys } = SUBSCRIPTION;
  if (applicationServerKey !== SITE_KEY) throw new Error("That is not the site's key.");
  return { toJSON: () => ({ endpoint, keys }) };
};
"""
SHOWN = "async () => (await (await navigator.serviceWorker.ready).getNotifications()).map((it) => [it.body, it.data])"


@pytest.fixture
def screens(chromium, transactional_db, services):
    diverted = {"DJANGO_SETTINGS_MODULE": "tests.tournaments.notices.diverted_settings"}
    with casts_site(SERVICES_PORT=str(services.port), **diverted) as site:
        yield from watched(chromium, site)


def test_a_player_turns_on_notices_and_one_is_shown(screens, cast, services):
    phone = services.new_phone(cast.anna)
    page = screens.open(cast.anna.url("hall"), cast.anna, permissions=["notifications"])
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

    def shown_after_a_push():
        # Chromium now and then loses one, so it is sent until it shows. With one tag, a repeat replaces the first.
        tools.send("ServiceWorker.deliverPushMessage", pushed | {"data": json.dumps(phone.shown[0])})
        page.wait_for_timeout(300)
        return page.evaluate(SHOWN)

    assert eventually(shown_after_a_push) == [["Notices reach this device.", cast.anna.url("notices")]]

    with page.expect_response("**/present/") as reported:
        page.reload()
    assert reported.value.status == 204

    manifest = tools.send("Page.getAppManifest")
    assert manifest["errors"] == []
    app = screens.open(json.loads(manifest["data"])["start_url"])
    expect(app.get_by_role("heading", name="Welcome, Anna")).to_be_visible()
