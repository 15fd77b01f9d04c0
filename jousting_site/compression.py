"""Gzip for live streams, which are most of what a phone loads in an evening.

Each message is deflated by itself, and such pieces join into one valid stream. So a message is compressed once for
everyone who gets it, and an open page holds no compressor, which would take a quarter of a megabyte.
"""

import struct
import zlib
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any

Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Any, Any, Send], Awaitable[None]]

EVENTS = b"text/event-stream"
# Deflate, with no name and no date.
GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
LAST_BLOCK = b"\x03\0"
# A reveal waits for it. The usual level takes twice as long, to save a tenth more.
LEVEL = 3


def compressing_streams(application: Application) -> Application:
    async def serve(scope: Any, receive: Any, send: Send) -> None:
        asked = dict(scope.get("headers", ()))
        is_wanted = asked.get(b"accept") == EVENTS and b"gzip" in asked.get(b"accept-encoding", b"")
        await application(scope, receive, Gzipping(send) if is_wanted else send)

    return serve


class Gzipping:
    """Stands in for ASGI's `send`. An answer that is no stream, such as a refusal, passes as it is."""

    def __init__(self, send: Send) -> None:
        self._send, self._is_stream = send, False
        self._opening, self._checksum, self._length = GZIP_HEADER, 0, 0

    async def __call__(self, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start" and (b"content-type", EVENTS) in message["headers"]:
            self._is_stream = True
            message = message | {"headers": [*message["headers"], (b"content-encoding", b"gzip")]}
        elif self._is_stream:
            message = message | {"body": self._pack(message["body"], is_last=not message.get("more_body"))}
        await self._send(message)

    def _pack(self, body: bytes, *, is_last: bool) -> bytes:
        packed, self._opening = self._opening + _deflated(body), b""
        self._checksum, self._length = zlib.crc32(body, self._checksum), (self._length + len(body)) % 2**32
        return packed + LAST_BLOCK + struct.pack("<II", self._checksum, self._length) if is_last else packed


@lru_cache(maxsize=32)
def _deflated(body: bytes) -> bytes:
    compressor = zlib.compressobj(LEVEL, wbits=-zlib.MAX_WBITS)
    return compressor.compress(body) + compressor.flush(zlib.Z_SYNC_FLUSH)
