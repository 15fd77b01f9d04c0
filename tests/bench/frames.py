"""How soon a slow phone and a slow TV start to draw a ride, and how smoothly."""

import re
import time

from tests.bench.first_visit import SLOWDOWN
from tests.bench.phones import TOKEN
from tests.browser.screens import PHONE, TV, launched_chromium
from tests.wire import Device

SCENE_SECONDS, BARE_SECONDS, SECONDS_TO_SETTLE = 7, 2, 1
PICK = {"aim": "CP", "position": 4}
BARE_PAGE = """<meta name="viewport" content="width=device-width">
<style>
  body { margin: 0; overflow: hidden; }
  div { position: fixed; inset: 0; background: linear-gradient(tan, green);
        animation: slide 1s infinite alternate; }
  div + div { inset: 25%; background: linear-gradient(navy, red); animation-direction: alternate-reverse; }
  @keyframes slide { to { transform: translateX(20%); } }
</style><div></div><div></div>"""
# Logs when the next frame has been painted, by the wall clock, and then the frames a second from there.
COUNT_FRAMES = """(seconds) => requestAnimationFrame(() => setTimeout(() => {
  const paintedAt = Date.now() / 1000, start = performance.now();
  let frames = 0;
  requestAnimationFrame(function count() {
    const elapsed = (performance.now() - start) / 1000;
    frames++;
    if (elapsed < seconds) requestAnimationFrame(count);
    else console.info(paintedAt, frames / elapsed);
  });
}))"""


def logged(page, start):
    with page.expect_console_message(lambda message: message.type == "info", timeout=60_000) as message:
        start()
    return map(float, message.value.text.split())


def slowed(page):
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    time.sleep(SECONDS_TO_SETTLE)


def bare_rate(chromium, device):
    with chromium.new_page(**device) as page:
        page.set_content(BARE_PAGE)
        slowed(page)
        _, rate = logged(page, lambda: page.evaluate(COUNT_FRAMES, BARE_SECONDS))
    return rate


class Riders:
    def __init__(self, server, bout):
        self.path, self.keys = bout["url"], [cookie.removeprefix("device=") for cookie in bout["riders"]]
        self.a, self.b = (Device(server.url, cookies={"csrftoken": TOKEN, "device": key}) for key in self.keys)

    def first_pick(self):
        """Waits for the last scene to end."""
        for _ in range(100):
            if offered := re.search(r'hx-post="([^"]+/pick/)"', self.a.get(self.path).text):
                self.pick_url = offered[1]
                return self.a.tap(self.pick_url, side="a", **PICK)
            time.sleep(0.2)
        raise AssertionError("No pick was offered.")

    def second_pick(self):
        self.picked_at = time.time()
        self.b.tap(self.pick_url, side="b", **PICK)


def watch_a_ride(page, path, riders):
    """The milliseconds to the scene's first frame, and its frames a second."""
    page.goto(path)
    # A rider's page opens on the last ride.
    page.evaluate("for (const way of document.querySelectorAll('[data-skip], [data-onward]')) way.click()")
    riders.first_pick()
    page.evaluate(f"document.addEventListener('ride:playing', () => ({COUNT_FRAMES})({SCENE_SECONDS - 0.5}))")
    slowed(page)
    painted_at, rate = logged(page, riders.second_pick)
    return (painted_at - riders.picked_at) * 1000, rate


def measure(server, way_in):
    riders = Riders(server, way_in["bouts"][0])
    # The first ride loads the server's code and templates.
    riders.first_pick()
    riders.second_pick()
    screens = {"phone": (PHONE, riders.path), "tv": (TV, way_in["table"])}
    with launched_chromium() as chromium:
        bare = {name: bare_rate(chromium, device) for name, (device, _) in screens.items()}
        for name, (device, path) in screens.items():
            with chromium.new_page(base_url=server.url, **device) as page:
                if name == "phone":
                    page.context.add_cookies([{"name": "device", "value": riders.keys[0], "url": server.url}])
                wait, rate = watch_a_ride(page, path, riders)
            yield {
                f"{name}_frames_percent": 100 * rate / bare[name],
                f"{name}_first_frame_ms": wait,
                f"{name}_fps": rate,
                f"{name}_bare_fps": bare[name],
            }
