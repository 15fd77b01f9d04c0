"""A new phone, slow and on a poor line, from the join link to its first pick of a Game night."""

import socket
import threading
from contextlib import suppress
from functools import partial
from socketserver import BaseRequestHandler, ThreadingTCPServer

from tests.bench.neighbours import Dm
from tests.bench.phones import TOKEN
from tests.browser.screens import PHONE, launched_chromium
from tests.forms import from_preset
from tests.wire import Device

SLOWDOWN = 4
LINE = {"offline": False, "latency": 150, "downloadThroughput": 1.5e6 / 8, "uploadThroughput": 0.75e6 / 8}
OTHER_PLAYERS = ("Bram", "Cleo", "Theo")

# Logs the milliseconds since whatever led to a page, once its scripts have run and its control is painted.
# The page times itself, because Playwright's waiting loads a large script into it, which a slowed phone would feel.
STOPWATCH = """addEventListener("DOMContentLoaded", () => requestAnimationFrame(function look() {
  const control = document.querySelector("[name=knight], [name=level], .own-knight, form.pick [type=submit]");
  if (control?.offsetParent) setTimeout(() => console.info(performance.now()));
  else requestAnimationFrame(look);
}))"""


class Meter(ThreadingTCPServer):
    """A relay in front of the site that counts all that it sends. A browser's own count leaves some requests out."""

    daemon_threads = True

    def __init__(self, site_port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.site_port, self.sent = site_port, []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Relay(BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.site_port)) as site:
            threading.Thread(target=pass_on, args=(site, self.request, self.server.sent), daemon=True).start()
            pass_on(self.request, site, [])


def pass_on(source, sink, sizes):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(2**16):
            sizes.append(len(data))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_RDWR)


def slow_phone(chromium, url):
    phone = chromium.new_context(base_url=url, **PHONE).new_page()
    phone.add_init_script(STOPWATCH)
    devtools = phone.context.new_cdp_session(phone)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", LINE)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return phone


def seconds_to_load(phone, lead_there):
    with phone.expect_console_message(lambda message: message.type == "info", timeout=60_000) as logged:
        lead_there()
    return float(logged.value.text) / 1000


def join(phone, door):
    """As the DM's guide has it: a name, and a knight of one's own. Returns how long each page took."""
    send = partial(phone.keyboard.press, "Enter")
    waits = {"door": seconds_to_load(phone, partial(phone.goto, door))}
    phone.check("[name=knight][value=new]")
    phone.fill("[name=name]", "Anna")
    waits["sheet"] = seconds_to_load(phone, send)
    phone.fill("[name=name]", "Aldric")
    return waits | {"hall": seconds_to_load(phone, send)}


def measure(server, way_in):
    dm = Dm(server, way_in)
    door = dm.found_on(dm.hall, r"/j/[\w-]+/")[0]
    for name in OTHER_PLAYERS:
        Device(server.url, cookies={"csrftoken": TOKEN}).submit(door, name=name, knight="")
    with Meter(server.port) as meter, launched_chromium() as chromium:
        phone = slow_phone(chromium, meter.url)
        waits = join(phone, door)
        # The only knight on the roster is the first seed, and so rides in the first bout.
        new = f"{dm.hall}tourneys/new/"
        console = dm.submit(new, **from_preset(dm.get(new).text, {"preset": "game-night", "seeding": "hand"}))
        waits["bout"] = seconds_to_load(phone, partial(dm.opens, console))
        phone.locator("[name=aim]").first.check()
        phone.locator("[name=position]:enabled").first.check()
        phone.click("form.pick [type=submit]")
        phone.wait_for_selector(".committed")
        figures = {"first_page_kb": sum(meter.sent) / 1000, "first_pick_s": sum(waits.values())}
    return figures | {f"first_{page}_s": seconds for page, seconds in waits.items()}
