"""One page's stream of server-sent events. Each message is a region's whole fragment, so nothing needs replaying."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tournaments.core import limits
from tournaments.core.live import StreamRequest, revision

if TYPE_CHECKING:
    from jousting_site.live.hub import Hub

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]

PING_SECONDS = 10
PING = b"event: ping\ndata: \n\n"
GONE = b"event: gone\ndata: \n\n"
CROWDED = b"event: crowded\ndata: \n\n"
HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]


def encode(slot: str, html: str) -> bytes:
    return f"data: {json.dumps({'slot': slot, 'revision': revision(html), 'html': html})}\n\n".encode()


class Stream:
    """It keeps only the newest message of each region, so a client that stops reading costs no more memory."""

    def __init__(self, request: StreamRequest) -> None:
        self.campaign_id, self.device, self.regions = request.campaign_id, request.device, request.regions
        self.tick = request.tick
        self._unsent: dict[str, bytes] = {}
        self._stirred = asyncio.Event()
        self._ended = False

    def offer(self, slot: str, message: bytes) -> None:
        self._unsent[slot] = message
        self._stirred.set()

    def end(self) -> None:
        self._ended = True
        self._stirred.set()

    async def pour(self, send: Send) -> bytes:
        """Send until the stream ends, and return its last words."""
        await send({"type": "http.response.body", "body": PING, "more_body": True})
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(PING_SECONDS):
                    await self._stirred.wait()
            self._stirred.clear()
            messages, self._unsent = list(self._unsent.values()), {}
            if GONE in messages:
                return GONE
            if self._ended:
                return b""
            await send({"type": "http.response.body", "body": b"".join(messages) or PING, "more_body": True})


async def serve_stream(hub: "Hub", request: StreamRequest, receive: Receive, send: Send) -> None:
    crowded = hub.streams_by_device[request.device] >= limits.STREAMS_PER_DEVICE
    await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
    if crowded:
        await send({"type": "http.response.body", "body": CROWDED})
        return
    stream = Stream(request)
    hung_up = asyncio.ensure_future(receive())
    hung_up.add_done_callback(lambda _: stream.end())
    hub.join(stream)
    try:
        await send({"type": "http.response.body", "body": await stream.pour(send)})
    finally:
        hub.leave(stream)
        hung_up.cancel()
