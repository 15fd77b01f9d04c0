"""Django on a fixed set of threads, with all waiting for the network left to the event loop.

Django's own ASGI handler gives each request a thread and a database connection, and holds them while a stream is open.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted, RequestDataTooBig
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseBase

from jousting_site.errors import explain
from jousting_site.live.hub import Hub
from jousting_site.live.polling import Key, Polls, poll_key
from jousting_site.live.stream import CROWDED, Receive, Stream, send_and_end
from tournaments.core import limits
from tournaments.core.live import StreamRequest

THREADS = 6
# How long a client may fall silent in the middle of its request.
STALL_SECONDS = 30
# A body is read before anyone is asked who they are, so strangers could otherwise fill the disk with large ones.
LARGE_UPLOADS = 2


class SiteHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = ThreadPoolExecutor(THREADS, thread_name_prefix="django")
        self.hub = Hub()
        self.polls = Polls(self.hub)
        self.large_uploads = asyncio.Semaphore(LARGE_UPLOADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            await self.hub.live_for(receive, send)
            return
        limit = limits.request_bytes(scope["path"]) if scope["method"] == "POST" else limits.REQUEST_BYTES
        # A whole party may import their sheets at once, and small ones need not take turns.
        if min(limit, int(dict(scope["headers"]).get(b"content-length", limit))) <= limits.REQUEST_BYTES:
            await self._serve(scope, receive, send, limits.REQUEST_BYTES)
        elif self.large_uploads.locked():
            message = "The site is taking in other uploads. Try again in a minute."
            await self.send_response(explain(_stand_in(scope), "Not so fast", message, 429), send)
        else:
            async with self.large_uploads:
                await self._serve(scope, receive, send, limit)

    async def _serve(self, scope: Any, receive: Any, send: Any, limit: int) -> None:
        try:
            body = await self.read_body(_bounded(receive, scope, limit))
        except RequestAborted:
            return
        except (RequestDataTooBig, OSError) as error:
            await self.send_response(_unread(_stand_in(scope), error, limit), send)
            return
        if (key := poll_key(scope)) and (stream := self.polls.resume(key)):
            body.close()
            await self.polls.answer(key, stream, receive, send)
            return
        on_a_thread = partial(asyncio.get_running_loop().run_in_executor, self.threads)
        with body:
            response = await on_a_thread(self._respond, scope, body)
        # A page asks with HEAD whether its stream is still allowed, and then reuses that connection for a tap.
        if isinstance(response, StreamRequest) and scope["method"] == "GET":
            await self._go_live(Stream(response), key, receive, send)
            return
        if seconds := getattr(response, "hold_seconds", 0):
            await asyncio.sleep(seconds)
        try:
            await self.send_response(response, send)
        finally:
            if response.streaming:
                await on_a_thread(response.close)

    async def _go_live(self, stream: Stream, poll: Key | None, receive: Any, send: Any) -> None:
        if self.hub.streams_by_device[stream.device] >= limits.STREAMS_PER_DEVICE:
            await send_and_end(send, CROWDED)
            return
        self.hub.join(stream)
        if poll:
            await self.polls.answer(poll, stream, receive, send)
            return
        try:
            await stream.serve(receive, send)
        finally:
            self.hub.leave(stream)

    def _respond(self, scope: dict[str, Any], body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, error_response = self.create_request(scope, body)
        response = self.get_response(request) if request else error_response
        assert response is not None
        if response.streaming:
            # It is closed once it has been sent, perhaps on another thread, so this thread's connection is tidied now.
            close_old_connections()
        else:
            response.close()
        return response


def _bounded(receive: Receive, scope: dict[str, Any], limit: int) -> Receive:
    declared = int(dict(scope["headers"]).get(b"content-length", 0))
    received = 0

    async def receive_within_limit() -> Any:
        nonlocal received
        if declared > limit:
            raise RequestDataTooBig
        async with asyncio.timeout(STALL_SECONDS):
            message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise RequestDataTooBig
        return message

    return receive_within_limit


def _stand_in(scope: dict[str, Any]) -> HttpRequest:
    """Enough of a request that never reached Django to word its refusal."""
    request = HttpRequest()
    request.META["HTTP_HX_REQUEST"] = dict(scope["headers"]).get(b"hx-request", b"").decode("latin-1")
    return request


def _unread(request: HttpRequest, error: Exception, limit: int) -> HttpResponseBase:
    if isinstance(error, RequestDataTooBig):
        message = f"That is more than the {limit // limits.MEGABYTE} MB that the site takes here. Nothing was changed."
        if limit >= limits.BACKUP_BYTES:
            message += " Whoever hosts the site can restore a larger backup with “jousting restore_campaign FILE”."
        return explain(request, "Too much to carry", message, 413)
    if isinstance(error, TimeoutError):
        response = explain(request, "That did not go through", "Only part of that arrived. Try again.", 408)
        response.headers["Connection"] = "close"
        return response
    return explain(request, "Too much to carry", "The site's disk has no room for that. Nothing was changed.", 507)
