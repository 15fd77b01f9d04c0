"""The live regions that this process's open pages watch. Each is rendered once, for everyone who watches it."""

import asyncio
import gc
import logging
import signal
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import datetime
from types import FrameType

from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils import timezone

from jousting_site.live.listener import ChangeListener
from jousting_site.live.priority import Priority
from jousting_site.live.stream import GONE, Receive, Send, Stream, encode
from jousting_site.worker import Worker
from tournaments.core.live import Change, Moment, Pace, Readings, Region, Topic
from tournaments.core.solver import solver_running

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
# After each of its queries, a tap waits this long for a busy thread to let go of the interpreter. The default is 5 ms.
SWITCH_SECONDS = 0.0005
# They only wait for the solver, and a small draft's forecast should not queue behind a large one's.
SLOW_RENDERS_AT_ONCE = 3
# A region that every change wakes rests this many times as long as it took, so that it cannot crowd out the reveals.
REST_FACTOR = 25
# The longest that a region which is no reveal waits for taps and reveals to finish.
GIVE_WAY_SECONDS = 0.3
# A first render also compiles templates, which should not earn a long rest.
LONGEST_COST = 0.04


@dataclass(eq=False)
class RegionFeed:
    region: Region
    watches: frozenset[Topic]
    # None until a change wakes it, or every open page would keep its own copy of a tourney.
    readings: Readings | None = None
    streams: set[Stream] = field(default_factory=set)
    message: bytes | None = None
    stale: bool = False
    urgent: bool = False
    task: asyncio.Task[None] | None = None
    timer: asyncio.TimerHandle | None = None


class Hub:
    def __init__(self) -> None:
        self.feeds: dict[int, dict[Region, RegionFeed]] = defaultdict(dict)
        self.streams_by_device: Counter[str] = Counter()
        # A thread to each pace, so that a reveal never queues behind a bracket or the odds.
        at_once = dict.fromkeys(Pace, 1) | {Pace.SLOW: SLOW_RENDERS_AT_ONCE}
        self._threads = {pace: ThreadPoolExecutor(at_once[pace], f"live-{pace.name}") for pace in Pace}
        self._queues = {pace: asyncio.Semaphore(at_once[pace]) for pace in Pace}
        self.priority = Priority()

    async def live_for(self, receive: Receive, send: Send) -> None:
        """Follow the ASGI lifespan: listen for changes from start-up until shutdown."""
        await receive()
        self._end_streams_on(signal.SIGINT)
        self._end_streams_on(signal.SIGTERM)
        # Django's own objects last for ever, and walking them makes each full collection a pause.
        gc.freeze()
        sys.setswitchinterval(SWITCH_SECONDS)
        with solver_running(), Worker().started():
            async with ChangeListener(self.wake, self.feeds).followed():
                await send({"type": "lifespan.startup.complete"})
                await receive()
        await send({"type": "lifespan.shutdown.complete"})

    def _end_streams_on(self, stop: signal.Signals) -> None:
        """A stopping server waits for every response to finish, and a stream never would."""
        loop, stop_the_server = asyncio.get_running_loop(), signal.getsignal(stop)

        def handle(number: int, frame: FrameType | None) -> None:
            loop.call_soon_threadsafe(self._end_streams)
            if callable(stop_the_server):
                stop_the_server(number, frame)

        signal.signal(stop, handle)

    def _end_streams(self) -> None:
        for feeds in self.feeds.values():
            for feed in feeds.values():
                for stream in feed.streams:
                    stream.end()

    def join(self, stream: Stream) -> None:
        self.streams_by_device[stream.device] += 1
        for region in stream.regions:
            feed = self.feeds[stream.campaign_id].setdefault(region, RegionFeed(region, frozenset(region.watches)))
            feed.streams.add(stream)
            if feed.message:
                stream.offer(region.slot, feed.message)
            elif not feed.task:
                self._wake(feed)

    def leave(self, stream: Stream) -> None:
        self.streams_by_device -= Counter([stream.device])
        feeds = self.feeds[stream.campaign_id]
        for region in stream.regions:
            feed = feeds[region]
            feed.streams.remove(stream)
            if not feed.streams:
                del feeds[region]
                if feed.timer:
                    feed.timer.cancel()
        if not feeds:
            del self.feeds[stream.campaign_id]

    def wake(self, change: Change) -> None:
        feeds = self.feeds.get(change.campaign_id, {}).values()
        readings: Readings = {}
        for feed in [feed for feed in feeds if change.touches(feed.watches)]:
            feed.readings, feed.urgent = readings, feed.region.pace == Pace.REVEAL
            self._wake(feed)

    def _wake(self, feed: RegionFeed) -> None:
        feed.stale = True
        feed.task = feed.task or asyncio.create_task(self._refresh(feed))

    async def _refresh(self, feed: RegionFeed) -> None:
        loop = asyncio.get_running_loop()
        while feed.stale and feed.streams:
            try:
                message, until, cost = await self._render_in_turn(feed)
            except Exception as error:
                outage = isinstance(error, OperationalError | InterfaceError)
                logger.error("Could not render %s: %s", feed.region.slot, error, exc_info=not outage)
                feed.timer = loop.call_later(RETRY_SECONDS, self._wake, feed)
                continue
            if message != feed.message:
                feed.message = message
                for stream in feed.streams:
                    stream.offer(feed.region.slot, message)
            if until and feed.streams:
                feed.timer = loop.call_later((until - timezone.now()).total_seconds(), self._wake, feed)
            if not feed.watches:
                await asyncio.sleep(cost * REST_FACTOR)
        feed.task = None

    async def _render_in_turn(self, feed: RegionFeed) -> tuple[bytes, datetime | None, float]:
        loop, pace = asyncio.get_running_loop(), feed.region.pace
        async with AsyncExitStack() as place:
            if feed.urgent:
                place.enter_context(self.priority.urgent())
            else:
                patience = loop.time() + GIVE_WAY_SECONDS
                await place.enter_async_context(self._queues[pace])
                await self.priority.wait_for_urgent_work(patience)
            feed.stale = feed.urgent = False
            if feed.timer:
                feed.timer.cancel()
            return await loop.run_in_executor(self._threads[pace], _render, feed.region, feed.readings)


def _render(region: Region, readings: Readings | None) -> tuple[bytes, datetime | None, float]:
    """The region's message, when time alone will next change it, and the processor seconds that it took."""
    close_old_connections()
    moment, started = Moment(readings), time.thread_time()
    html = region.render_if_current(moment)
    message = GONE if html is None else encode(region.slot, html)
    return message, moment.next_change, min(time.thread_time() - started, LONGEST_COST)
