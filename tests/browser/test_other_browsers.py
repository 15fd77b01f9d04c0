"""A bout ridden in WebKit and in Firefox, which Playwright cannot drive as Debian builds them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.cast import LOSING, SAFE

pytestmark = pytest.mark.browsers

NOT_READY = (
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.StaleElementReferenceException,
)
FIREFOX_STAYS_HOME = {
    # Every name resolves to this machine, without a look-up.
    "network.dns.forceResolve": "127.0.0.1",
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
}
COLLECT_ERRORS = """
  window.errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => errors.push(violatedDirective));
"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH. .ci/run shows how to install it."
    return found


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in FIREFOX_STAYS_HOME.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it is given a virtual screen."""
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = WebKitService(program("WebKitWebDriver"), env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(params=[webkit, firefox])
def browser(request, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    with request.param() as driver:
        driver.set_window_size(500, 860)
        yield driver


def until(browser, condition):
    return WebDriverWait(browser, 60, poll_frequency=0.1, ignored_exceptions=NOT_READY).until(lambda _: condition())


def shown(browser, selector):
    return next((each for each in browser.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()), None)


def tap(browser, selector):
    def tapped():
        if control := shown(browser, selector):
            control.click()
        return control

    until(browser, tapped)


def ride(browser, aim):
    tap(browser, f"label:has([name=aim][value={aim}])")
    tap(browser, "label:has([name=position][value='4'])")
    tap(browser, "form.pick [type=submit]")
    until(browser, lambda: shown(browser, "body.playing"))
    assert browser.execute_script("return document.getAnimations().length") > 5
    until(browser, lambda: shown(browser, "body:not(.playing)"))


def test_a_player_joins_is_called_and_rides_a_bout(server, cast, browser, tmp_path):
    cedric = cast.knight("Cedric")
    browser.get(server.url + cast.campaign.door_path)
    browser.find_element(By.NAME, "name").send_keys("Cora")
    tap(browser, f"label:has([name=knight][value='{cedric.pk}'])")
    browser.find_element(By.NAME, "name").submit()
    until(browser, lambda: shown(browser, "body[data-stream]"))

    bout = cast.bout(cedric, cast.brenna, ruleset="chainmail")
    tap(browser, "form.pick [hx-get]")
    browser.execute_script(COLLECT_ERRORS)
    until(browser, lambda: shown(browser, "#dialog-title"))
    tap(browser, ".dialog-close")
    cast.bram.pick(bout, "b", SAFE)
    ride(browser, "SC")
    tap(browser, "[data-onward]")
    until(browser, lambda: shown(browser, "form.pick"))
    browser.save_screenshot(tmp_path / "pick.png")
    cast.bram.pick(bout, "b", LOSING)
    ride(browser, "FP")

    assert "you won the bout" in until(browser, lambda: shown(browser, ".verdict")).text.lower()
    browser.save_screenshot(tmp_path / "verdict.png")
    assert not shown(browser, ".notice")
    assert browser.execute_script("return errors") == []
