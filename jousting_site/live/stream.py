"""One page's stream of server-sent events. Each message is a region's whole fragment, so nothing needs replaying."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tournaments.core.live import StreamRequest, revision

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]

PING_SECONDS = 10
# Some proxies pass only full buffers. The first ping gets through with the regions, but one by itself does not.
SECOND_PING_SECONDS = 1
PING = b"event: ping\ndata: \n\n"
GONE = b"event: gone\ndata: \n\n"
CROWDED = b"event: crowded\ndata: \n\n"
HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]


def encode(slot: str, html: str) -> bytes:
    return f"data: {json.dumps({'slot': slot, 'revision': revision(html), 'html': html})}\n\n".encode()


class Stream:
    """It keeps only the newest message of each region, so a client that stops reading costs no more memory."""

    def __init__(self, request: StreamRequest) -> None:
        self.campaign_id, self.device = request.campaign_id, request.device
        self.regions = list(dict.fromkeys(request.regions))
        self._unsent: dict[str, bytes] = {}
        self._stirred = asyncio.Event()
        self._ended = False

    def offer(self, slot: str, message: bytes) -> None:
        self._unsent[slot] = message
        self._stirred.set()

    def end(self) -> None:
        self._ended = True
        self._stirred.set()

    @contextmanager
    def attended(self, receive: Receive, first_ping_seconds: float) -> Iterator[None]:
        """Ping the page now and then, and end if it hangs up."""

        async def ping() -> None:
            await asyncio.sleep(first_ping_seconds)
            while True:
                self.offer("", PING)
                await asyncio.sleep(PING_SECONDS)

        async def watch() -> None:
            await receive()
            self.end()

        tasks = asyncio.create_task(ping()), asyncio.create_task(watch())
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()

    async def news(self) -> bytes:
        """Wait for whatever is unsent. At the end, GONE or nothing."""
        await self._stirred.wait()
        self._stirred.clear()
        messages, self._unsent = list(self._unsent.values()), {}
        if GONE in messages:
            return GONE
        return b"" if self._ended else b"".join(messages)

    async def pour(self, send: Send) -> bytes:
        """Send until the stream ends, and return its last words."""
        news = PING
        while news not in (GONE, b""):
            await send({"type": "http.response.body", "body": news, "more_body": True})
            news = await self.news()
        return news

    async def serve(self, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
        with self.attended(receive, SECOND_PING_SECONDS):
            await send({"type": "http.response.body", "body": await self.pour(send)})


async def send_and_end(send: Send, messages: bytes) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
    await send({"type": "http.response.body", "body": messages})
