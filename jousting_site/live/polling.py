"""Long polling, for a page behind a proxy that holds a response back until it ends.

The page has an ordinary stream, which it names with `poll=` and reads one short response at a time. Only its first
request reaches the view. If a later one finds no stream, as on another worker, it starts one as the first did.
"""

import asyncio
from typing import Any
from urllib.parse import parse_qs

from jousting_site.live.hub import Hub
from jousting_site.live.stream import GONE, PING_SECONDS, Receive, Send, Stream, send_and_end

# How long a stream is kept for its page's next request.
KEPT_SECONDS = 5
# A quick tunnel carries 200 requests at once, and taps need some. Further pages ask about once a second.
MOST_WAITING = 150
PAUSE = b"event: pause\ndata: \n\n"

Key = tuple[str, bytes, bytes]


def poll_key(scope: dict[str, Any]) -> Key | None:
    """It holds the cookies, so that only the browser which was let in can read on."""
    if scope["method"] != "GET" or "poll" not in parse_qs(scope["query_string"].decode("latin-1")):
        return None
    return (
        scope["path"],
        scope["query_string"],
        b";".join(value for name, value in scope["headers"] if name == b"cookie"),
    )


class Polls:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._waiting = hub, 0
        self._kept: dict[Key, tuple[Stream, asyncio.TimerHandle]] = {}

    def resume(self, key: Key) -> Stream | None:
        if key not in self._kept:
            return None
        stream, expiry = self._kept.pop(key)
        expiry.cancel()
        return stream

    async def answer(self, key: Key, stream: Stream, receive: Receive, send: Send) -> None:
        may_wait = self._waiting < MOST_WAITING
        self._waiting += 1
        try:
            with stream.attended(receive, PING_SECONDS if may_wait else 0):
                news = await stream.news()
        finally:
            self._waiting -= 1
        self._drop(key)
        self._kept[key] = stream, asyncio.get_running_loop().call_later(KEPT_SECONDS, self._drop, key)
        if news in (GONE, b""):
            self._drop(key)
        await send_and_end(send, news if may_wait else news + PAUSE)

    def _drop(self, key: Key) -> None:
        if stream := self.resume(key):
            self._hub.leave(stream)
