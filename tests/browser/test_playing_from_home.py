"""Pages behind proxies that hold a stream back."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.screens import CHROMIUM_FLAGS, LAPTOP, PHONE, Screens, commit
from tests.online.cloudflared import HoldingProxy, proxy
from tests.online.laptop import laptop_in
from tests.wire import Device

GAVE_UP_THE_STREAM = "() => localStorage.heldBackAt"


class FillingProxy(HoldingProxy):
    """It passes a stream on in full buffers."""

    def pass_on(self, answer):
        if answer.getheader("Content-Type") != "text/event-stream":
            return super().pass_on(answer)
        self.start(answer, ("Connection", "close"))
        while buffer := answer.read(512):
            self.wfile.write(buffer)
        return None


@pytest.mark.long
@pytest.mark.parametrize("handler", [HoldingProxy, FillingProxy])
def test_a_page_falls_back_to_polling_and_outlasts_a_restart(brisk_screens, cast, handler):
    screens, site = brisk_screens, brisk_screens.server
    with proxy(0, site.port, handler=handler) as between:
        direct, site.url = site.url, f"http://127.0.0.1:{between.server_port}"
        anna = screens.open(cast.anna.url("hall"), cast.anna)
        bram = screens.open(cast.bram.url("hall"), cast.bram)
        for page in (anna, bram):
            page.wait_for_function(GAVE_UP_THE_STREAM)
        site.kill()
        expect(anna.locator("#offline")).to_be_visible()
        bout = cast.bout()
        site.url, proxied = direct, site.url
        site.start()
        site.url = proxied
        for page in (anna, bram):
            expect(page).to_have_url(re.compile(f"{bout.get_absolute_url()}$"))
            commit(page)
        expect(anna.locator("#current_ride")).to_contain_text("Your lance")
        assert anna.evaluate("window.stream") is None
        between.shutdown()


@pytest.mark.long
def test_a_player_at_home_joins_by_the_dms_link_and_rides(chromium, transactional_db, tmp_path, cast):
    cedric = cast.knight("Cedric")
    with laptop_in(tmp_path) as laptop:
        laptop.install()
        room = Screens(chromium, laptop.site)
        dm = room.open(cast.dm.url("hall"), cast.dm, device=LAPTOP)
        dm.get_by_role("button", name="Play online").click()
        link = dm.get_by_label("The link for players at home").input_value()

        to_the_stand_in = f"--host-resolver-rules=MAP * 127.0.0.1:{laptop.port}"
        with chromium.browser_type.launch(
            executable_path=shutil.which("chromium"), args=[*CHROMIUM_FLAGS, to_the_stand_in]
        ) as far:
            home = far.new_page(ignore_https_errors=True, **PHONE)
            home.goto(link)
            home.get_by_label("Your name").fill("Hilda")
            home.get_by_role("radio", name="Cedric").check()
            home.get_by_role("button", name="Join").click()
            home.get_by_role("link", name="Watch the table screen").click()
            expect(home.locator("#stage")).to_contain_text("Hilda")

            Device.of(cast.dm, laptop.site.url).submit("new-bout", a=cast.aldric.pk, b=cedric.pk, ruleset="chainmail")
            anna = room.open(cast.anna.url("hall"), cast.anna)
            commit(home)
            commit(anna)
            expect(home.locator("#current_ride")).to_contain_text("Your lance")
            assert anna.evaluate("localStorage.heldBackAt") is None

        dm.get_by_role("button", name="Close the link").click()
        expect(dm.get_by_role("button", name="Play online")).to_be_visible()
        room.close()
        assert room.complaints == []
