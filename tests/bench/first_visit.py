"""A new phone, slow and on a poor line, from the join link to its first pick of a Game night."""

import re
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from tests.bench.neighbours import Dm
from tests.bench.phones import TOKEN
from tests.browser.screens import PHONE, launched_chromium
from tests.wire import Device

SLOWDOWN = 4
LINE = {"offline": False, "latency": 150, "downloadThroughput": 1.5e6 / 8, "uploadThroughput": 0.75e6 / 8}
OTHER_PLAYERS = ("Bram", "Cleo", "Theo")

# Milliseconds since the tap or the link that led to this page, once its scripts have run and it shows the control.
USABLE = """(selector) => performance.getEntriesByType("navigation")[0]?.domContentLoadedEventEnd > 0
  && document.querySelector(selector)?.offsetParent && performance.now()"""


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
    devtools = phone.context.new_cdp_session(phone)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", LINE)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return phone


def seconds_until(phone, selector):
    return phone.wait_for_function(USABLE, arg=selector).json_value() / 1000


def join(phone, door):
    """As the DM's guide has it: a name, and a knight of one's own. Returns how long each page took."""
    phone.goto(door, wait_until="commit")
    waits = {"door": seconds_until(phone, "[name=knight]")}
    phone.fill("[name=name]", "Anna")
    phone.check("[name=knight][value=new]")
    phone.press("[name=name]", "Enter")
    waits["sheet"] = seconds_until(phone, "[name=level]")
    phone.fill("[name=name]", "Aldric")
    phone.press("[name=name]", "Enter")
    return waits | {"hall": seconds_until(phone, ".own-knight")}


def measure(server, way_in):
    dm = Dm(server, way_in)
    door = dm.found_on(dm.hall, r"/j/[\w-]+/")[0]
    for name in OTHER_PLAYERS:
        Device(server.url, cookies={"csrftoken": TOKEN}).submit(door, name=name, knight="")
    with Meter(server.port) as meter, launched_chromium() as chromium:
        phone = slow_phone(chromium, meter.url)
        waits = join(phone, door)
        # The only knight on the roster is the first seed, and so rides in the first bout.
        dm.opens(dm.submit(f"{dm.hall}tourneys/new/", preset="game-night", seeding="hand"))
        phone.wait_for_url(re.compile("/bouts/"), wait_until="commit")
        waits["bout"] = seconds_until(phone, "form.pick [type=submit]")
        phone.locator("[name=aim]").first.check()
        phone.locator("[name=position]:enabled").first.check()
        phone.click("form.pick [type=submit]")
        phone.wait_for_selector(".committed")
        figures = {"first_page_kb": sum(meter.sent) / 1000, "first_pick_s": sum(waits.values())}
    return figures | {f"first_{page}_s": seconds for page, seconds in waits.items()}
