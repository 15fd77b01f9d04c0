"""Browsers for the cast."""

import re
import shutil
from contextlib import contextmanager

DISABLED_FEATURES = [
    # Each new window would spend a second on its address bar's pop-ups, and on a process that it may never use.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    # Chromium reads only the last such list, so Playwright's own is repeated here.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "LensOverlay"),
    *("HttpsFirstBalancedModeAutoEnable", "MediaRouter", "PaintHolding", "SuppressFullscreenFromUnfocusedView"),
    *("ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect", "TcpPortRandomizationWin"),
    *("OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled", "PreconnectToSearch"),
]
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    f"--disable-features={','.join(DISABLED_FEATURES)}",
]
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
TV = {"viewport": {"width": 1920, "height": 1080}}
# live.js keeps its stream to itself, so a page's latest is also left in `window.stream`.
SHOW_THE_STREAM = """EventSource = class extends EventSource {
  constructor(url) {
    window.stream = super(url);
    this.addEventListener("ping", () => { this.hasSpoken = true; });
  }
}"""
# Taps Skip as each scene starts, on any page. A test that reduces motion is not there to watch, unless it says so.
SKIP_THE_SCENES = """document.addEventListener("ride:playing", (event) => {
  event.stopImmediatePropagation();
  queueMicrotask(() => {
    const skip = document.body.appendChild(document.createElement("i"));
    skip.dataset.skip = "";
    skip.click();
    skip.remove();
  });
})"""


@contextmanager
def launched_chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
        browser = playwright.chromium.launch(executable_path=found, args=[*CHROMIUM_FLAGS, *flags])
        yield browser
        browser.close()


class Screens:
    """Opens pages on one server, each in a context of its own, and keeps whatever they complain of."""

    def __init__(self, chromium, server):
        self.chromium, self.server = chromium, server
        self.contexts, self.complaints = [], []

    def open(self, path, actor=None, device=PHONE, **options):
        """With an actor, the browser holds that actor's cookies."""
        context = self.chromium.new_context(base_url=self.server.url, **device | options)
        self.contexts.append(context)
        context.add_init_script(SHOW_THE_STREAM)
        if options.get("reduced_motion"):
            context.add_init_script(SKIP_THE_SCENES)
        if actor:
            cookies = actor.client.cookies.items()
            held = [(name, cookie.value) for name, cookie in cookies if name in ("device", "sessionid")]
            context.add_cookies([{"name": name, "value": value, "url": self.server.url} for name, value in held])
        page = context.new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", self._note_console)
        page.on("request", self._note_request)
        page.goto(path)
        return page

    def _note_console(self, message):
        # A refusal or a stopped server is reported by the browser itself, and the tests that cause one expect it.
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.complaints.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith(self.server.url):
            self.complaints.append(f"A request to another host: {request.url}")

    def close(self):
        for context in self.contexts:
            context.close()


def choose(page, aim, position):
    page.get_by_role("group", name="Aim at").get_by_role("radio", name=aim).check()
    page.get_by_role("group", name="Sit in").get_by_role("radio", name=re.compile(f"^\\s*{position}")).check()


def commit(page, aim="Chief Pale", position="Steady Seat"):
    choose(page, aim, position)
    page.get_by_role("button", name="Commit").click()


def ride_to_the_end(*riders, random):
    """Each phone answers ride after ride, until every one of them shows a verdict."""
    for _ in range(200):
        for page in riders:
            turn = page.locator("#rider_controls > form.pick:visible, #rider_controls .charge .is-main:visible")
            verdict, onward = page.locator(".ride[data-over] .verdict"), page.locator("[data-onward]:visible")
            turn.or_(verdict).or_(onward).first.wait_for()
            if onward.is_visible():
                onward.click()
                turn.wait_for()
            if verdict.is_visible():
                return
            answered = turn.element_handle()
            if page.locator(".charge").count():
                turn.click()
            else:
                commit(page, random.choice(["Chief Pale", "Fess Pale", "Sinister Chief"]))
            page.wait_for_function("turn => !turn.isConnected || turn.closest('.committed')", arg=answered)
    raise AssertionError("The bout did not end.")
