"""Phones made of bare sockets. They share two cores with the server, so they must cost next to nothing."""

import asyncio
import re
import time
import zlib
from statistics import quantiles
from urllib.parse import urlencode

TOKEN = "t" * 32
RIDE_TO_PICK = re.compile(rb'"slot": "rider_controls".*?hx-post=\\"([^\\]+/pick/)')
RIDE_TO_GUESS = re.compile(rb'hx-post=\\"([^\\]+)/call/')


def p95(samples):
    return quantiles(samples, n=20)[-1]


async def lines_of(reader):
    """Each of a stream's chunks is gzipped, and holds whole messages."""
    unzip = zlib.decompressobj(wbits=31)
    while size := int(await reader.readline() or b"0", 16):
        for line in unzip.decompress((await reader.readexactly(size + 2))[:-2]).splitlines():
            yield line


class Phone:
    def __init__(self, port, cookie=""):
        self.port, self._line, self._stream = port, None, None
        self._headers = f"Host: 127.0.0.1\r\nCookie: csrftoken={TOKEN}; {cookie}\r\nAccept-Encoding: gzip\r\n"
        self._news, self._rides = asyncio.Condition(), set()
        self.pick_url, self.rides_seen, self.seen_at, self.over = None, 0, {}, False
        # The rides on which it has been offered a pick or a guess, each by the address of its pick.
        self.offers = set()

    async def request(self, path, **form):
        """Returns the milliseconds that it took."""
        self._line = self._line or await asyncio.open_connection("127.0.0.1", self.port)
        (reader, writer), body = self._line, urlencode(form)
        post = f"X-CSRFToken: {TOKEN}\r\nHX-Request: true\r\nContent-Type: application/x-www-form-urlencoded\r\n"
        head = f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\n{self._headers}{post if form else ''}"
        started = time.perf_counter()
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        answer = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", answer, re.I)
        self.body = await reader.readexactly(int(length[1]) if length else 0)
        assert answer.startswith(b"HTTP/1.1 2"), (path, answer, self.body[:300])
        return (time.perf_counter() - started) * 1000

    async def watch(self, path, *, listening=False):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
        writer.write(f"GET {path}?live HTTP/1.1\r\n{self._headers}Accept: text/event-stream\r\n\r\n".encode())
        assert (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 200"), path
        self._stream = writer, asyncio.create_task(self._listen(reader) if listening else self._drain(reader))

    async def _drain(self, reader):
        while await reader.read(2**16):
            continue

    async def _listen(self, reader):
        async for line in lines_of(reader):
            if line.startswith(b'data: {"slot": "current_ride"'):
                self.over = b"verdict" in line
                if ride := re.search(rb'data-ride=\\"(\d+)', line):
                    self._rides.add(ride[1])
                    self.rides_seen = len(self._rides)
                    self.seen_at.setdefault(self.rides_seen, time.perf_counter())
            elif line.startswith(b'data: {"slot": "rider_controls"'):
                offered = b"Your turn" in line and RIDE_TO_PICK.search(line)
                self.pick_url = offered[1].decode() if offered else None
                if offered:
                    self.offers.add(self.pick_url)
            elif line.startswith(b'data: {"slot": "guesses"') and (offered := RIDE_TO_GUESS.search(line)):
                self.offers.add(f"{offered[1].decode()}/pick/")
            else:
                continue
            async with self._news:
                self._news.notify_all()

    async def until(self, condition):
        async with asyncio.timeout(60), self._news:
            await self._news.wait_for(condition)

    def close(self):
        if self._line:
            self._line[1].close()
        if self._stream:
            assert not self._stream[1].done(), "A stream ended during the run."
            self._stream[0].close()
            self._stream[1].cancel()
