import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest

from jousting_site import handler
from jousting_site.live.stream import PING, Stream
from tests.cast import LOSING, WINNING, open_ride
from tests.jousting_site.host import casts_site
from tests.wire import PATIENCE, Device, eventually
from tournaments.core import limits
from tournaments.core.live import StreamRequest

CRIES = 24


def raw(site, request):
    """A client that sends this much, and has next to no room for an answer."""
    client = socket.socket()
    client.settimeout(PATIENCE)
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    # Loopback's huge packets would earn it megabytes of the server's own buffer.
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    client.connect(("127.0.0.1", site.port))
    client.sendall(request.encode())
    return client


def get(actor, path):
    cookies = "; ".join(f"{name}={morsel.value}" for name, morsel in actor.client.cookies.items())
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {cookies}\r\n\r\n"


@pytest.mark.long
def test_play_goes_on_among_clients_that_stall_or_stop_reading(site, cast):
    bout = cast.bout(ruleset="chainmail")
    page, ride = bout.get_absolute_url(), open_ride(bout)
    anna, bram, dm = (Device.of(actor, site.url) for actor in (cast.anna, cast.bram, cast.dm))
    half_sent = ["POST /join/ HTTP/1.1\r\nHost: loc", "POST /join/ HTTP/1.1\r\nContent-Length: 99\r\n\r\ncode="]
    with ExitStack() as clients:
        stalled = [clients.enter_context(raw(site, request)) for request in half_sent * 4 * handler.THREADS]
        deaf = [
            clients.enter_context(raw(site, get(cast.watcher, f"{page}?live")))
            for _ in range(limits.STREAMS_PER_DEVICE)
        ]
        stream = clients.enter_context(anna.stream(page))
        for number in range(CRIES):
            dm.tap("proclaim", bout.pk, text=f"Cry {number}! " + "📯" * 250)
            stream.until("log", f"Cry {number}!")
        anna.tap("pick", ride.pk, side="a", **WINNING)
        bram.tap("pick", ride.pk, side="b", **LOSING)
        stream.until("current_ride", "data-over")
        # They are all still waiting, so play did not have to outlast them.
        for client in stalled:
            client.setblocking(False)
            with pytest.raises(BlockingIOError):
                client.recv(1)
        # One that reads again was spared what it missed, and is brought up to date.
        response = HTTPResponse(deaf[0])
        response.begin()
        logs = 0
        while f"Cry {CRIES - 1}!".encode() not in (line := response.readline()):
            assert line
            logs += b'"slot": "log"' in line
        assert logs < CRIES - 1
        site.stop()
        assert site.process.returncode == 0


def run(coroutine):
    """On a thread of its own, because Playwright keeps a loop running on this one."""
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, coroutine).result()


def test_a_stream_that_is_not_read_keeps_only_the_newest_of_each_region():
    async def scene():
        stream, sent, reading = Stream(StreamRequest(1, "phone", [])), asyncio.Queue(), asyncio.Event()

        async def send(message):
            sent.put_nowait(message["body"])
            await reading.wait()

        pouring = asyncio.create_task(stream.pour(send))
        assert await sent.get() == PING
        for number in range(1000):
            stream.offer("current_ride", b"ride %d;" % number)
            stream.offer("log", b"log %d;" % number)
            await asyncio.sleep(0)
        reading.set()
        assert await sent.get() == b"ride 999;log 999;"
        stream.end()
        await pouring

    run(scene())


def test_a_body_that_falls_silent_is_given_up_on(monkeypatch):
    monkeypatch.setattr(handler, "STALL_SECONDS", 0)
    scope, sent = {"type": "http", "method": "POST", "path": "/join/", "headers": []}, []

    async def send(message):
        sent.append(message)

    run(handler.SiteHandler()(scope, asyncio.Event().wait, send))
    assert sent[0]["status"] == 408
    assert (b"Connection", b"close") in sent[0]["headers"]


def test_requests_that_are_too_large_are_refused(site, cast):
    declared = f"POST /join/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {limits.REQUEST_BYTES + 1}\r\n\r\n"
    with raw(site, declared) as client:
        assert client.recv(12) == b"HTTP/1.1 413"

    for url, megabytes, status in [
        (cast.dm.url("roster-import"), 20, b"100"),
        (cast.dm.url("roster-import"), 21, b"413"),
        (cast.dm.url("sheet-import", cast.aldric.pk), 5, b"100"),
        (cast.dm.url("roster-confirm"), 3, b"413"),
    ]:
        upload = f"POST {url} HTTP/1.1\r\nContent-Length: {megabytes * limits.MEGABYTE}\r\nExpect: 100-continue\r\n\r\n"
        with raw(site, upload) as client:
            assert client.recv(12) == b"HTTP/1.1 " + status

    dm = Device.of(cast.dm, site.url)
    undeclared = dm.http.post("/join/", content=(b"x" * limits.MEGABYTE for _ in range(3)))
    assert undeclared.status_code == 413
    assert "<h1>Too much to carry</h1>" in undeclared.text

    tapped = dm.attempt("new-knight", name="x" * limits.REQUEST_BYTES)
    assert tapped.text == "That is more than the 2 MB that the site takes here. Nothing was changed."
    assert "at most 60 characters" in dm.post("new-knight", name="x" * (limits.REQUEST_BYTES - 100)).text


def test_a_worker_takes_in_only_so_many_large_uploads(transactional_db):
    upload = f"POST /restore/ HTTP/1.1\r\nContent-Length: {limits.BACKUP_BYTES}\r\nExpect: 100-continue\r\n\r\n"
    with casts_site(WORKERS="1") as site:
        with ExitStack() as clients:
            for _ in range(handler.LARGE_UPLOADS):
                assert clients.enter_context(raw(site, upload)).recv(12) == b"HTTP/1.1 100"
            assert clients.enter_context(raw(site, upload)).recv(12) == b"HTTP/1.1 429"
            small = upload.replace(str(limits.BACKUP_BYTES), "1000")
            assert clients.enter_context(raw(site, small)).recv(12) == b"HTTP/1.1 100"
        assert eventually(lambda: Device(site.url).post("/restore/").status_code != 429)
