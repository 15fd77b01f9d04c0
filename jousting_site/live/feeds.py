"""The regions that one campaign's open pages watch. Each is rendered once, for everyone who watches it."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils import timezone

from jousting_site.live.stream import GONE, Stream, encode
from tournaments.campaigns.models import Campaign
from tournaments.campaigns.topics import EVERYTHING, RIDES
from tournaments.core.live import Change, Lane, Moment, Readings, Region, Topic
from tournaments.core.snapshot import snapshot

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
# A lane's thread serves every campaign, and one campaign's regions have it for about this long at a time.
TURN_SECONDS = 0.01
# Each turn but a reveal's waits for a lull in the campaign's actions. A burst of taps then costs one render, and is not
# slowed by it: Python runs one thread at a time.
LULL_SECONDS, LONGEST_WAIT_SECONDS = 0.025, 0.1
# A region that every ride or pick wakes rests this many times as long as it took, and longer for each open page.
# One table hardly notices, and in a full hall it cannot crowd out the reveals.
REST_FACTOR, REST_FACTOR_A_PAGE = 3, 0.3
# The limit for one that every action wakes, since it shows what a tap has done.
LONGEST_REST_SECONDS = 4.0


@dataclass(eq=False)
class Feed:
    region: Region
    watches: frozenset[Topic]
    streams: set[Stream] = field(default_factory=set)
    message: bytes | None = None
    # Whether it has been woken since its last render began.
    is_stale: bool = False
    # It is waiting for its thread, rendering or resting.
    busy: bool = False
    timer: asyncio.TimerHandle | None = None


class Rendered(NamedTuple):
    message: bytes | Exception
    # When time alone will next change it.
    until: datetime | None = None
    processor_seconds: float = 0


class CampaignFeeds:
    def __init__(self, campaign_id: int, threads: Mapping[Lane, Executor]) -> None:
        self.feeds: dict[Region, Feed] = {}
        self._threads = threads
        self._watching: dict[Topic, dict[Feed, None]] = defaultdict(dict)
        self._waiting: dict[Lane, deque[Feed]] = defaultdict(deque)
        self._read = Readings()
        self._tick = Campaign.objects.filter(pk=campaign_id).values_list("tick", flat=True)
        self._pages, self._heard_at = 0, 0.0
        self._tasks: set[asyncio.Task[None]] = set()

    def join(self, stream: Stream) -> None:
        self._pages += 1
        for region in stream.regions:
            feed = self.feeds.get(region) or self._open(region)
            feed.streams.add(stream)
            if feed.message:
                stream.offer(region.slot, feed.message)
            elif not feed.busy:
                self._wake(feed)

    def _open(self, region: Region) -> Feed:
        feed = self.feeds[region] = Feed(region, frozenset(region.watches or [EVERYTHING]))
        for topic in feed.watches:
            self._watching[topic][feed] = None
        return feed

    def leave(self, stream: Stream) -> None:
        self._pages -= 1
        for feed in map(self.feeds.__getitem__, stream.regions):
            feed.streams.remove(stream)
            if not feed.streams:
                self._close(feed)

    def _close(self, feed: Feed) -> None:
        del self.feeds[feed.region]
        for topic in feed.watches:
            del self._watching[topic][feed]
            if not self._watching[topic]:
                del self._watching[topic]
        if feed.timer:
            feed.timer.cancel()

    def hear(self, change: Change) -> None:
        self._read, self._heard_at = self._read.after(change), time.monotonic()
        watching = (feed for topic in (*change.topics, EVERYTHING) for feed in self._watching.get(topic, ()))
        for feed in dict.fromkeys(watching if change.topics else self.feeds.values()):
            self._wake(feed)

    def _wake(self, feed: Feed) -> None:
        feed.is_stale = True
        self._start(feed)

    def _start(self, feed: Feed) -> None:
        if feed.is_stale and feed.streams and not feed.busy:
            feed.busy = True
            lane = feed.region.lane
            # A slow one waits for the solver, and would keep any others waiting with it.
            waiting = deque[Feed]() if lane == Lane.SLOW else self._waiting[lane]
            waiting.append(feed)
            if len(waiting) == 1:
                task = asyncio.create_task(self._work_through(waiting, lane))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    async def _work_through(self, waiting: deque[Feed], lane: Lane) -> None:
        loop = asyncio.get_running_loop()
        while waiting:
            if lane != Lane.REVEAL:
                await self._lull()
            # A change that comes from now on has a region rendered again.
            for feed in waiting:
                feed.is_stale = False
            turn = 0 if lane == Lane.REVEAL else TURN_SECONDS
            for render in await loop.run_in_executor(self._threads[lane], self._render_some, list(waiting), turn):
                self._deliver(waiting[0], *render)
                waiting.popleft()

    async def _lull(self) -> None:
        wait, latest = LULL_SECONDS, time.monotonic() + LONGEST_WAIT_SECONDS
        while wait > 0:
            await asyncio.sleep(wait)
            wait = min(self._heard_at + LULL_SECONDS, latest) - time.monotonic()

    def _render_some(self, feeds: list[Feed], seconds: float) -> list[Rendered]:
        """On a lane's thread: the first, and as many more as there is time for."""
        renders: list[Rendered] = []
        try:
            close_old_connections()
            with snapshot():
                readings, ends_at = self._readings(), time.monotonic() + seconds
                for feed in feeds:
                    renders.append(_rendered(feed, readings))
                    # On PostgreSQL, a query that fails spoils the rest of its transaction.
                    if isinstance(renders[-1].message, Exception) or time.monotonic() >= ends_at:
                        break
        except Exception as error:
            return [Rendered(error)] * len(feeds)
        return renders

    def _readings(self) -> Readings:
        """Rows are shared only between renders of one moment."""
        tick = self._tick.first()
        if self._read.tick is None:
            self._read = Readings(tick)
        read = self._read
        return read if read.tick == tick else Readings()

    def _deliver(self, feed: Feed, message: bytes | Exception, until: datetime | None, cost: float) -> None:
        loop = asyncio.get_running_loop()
        if feed.timer:
            feed.timer.cancel()
        if isinstance(message, Exception):
            outage = isinstance(message, OperationalError | InterfaceError)
            logger.error("Could not render %s: %s", feed.region.slot, message, exc_info=None if outage else message)
            feed.timer = loop.call_later(RETRY_SECONDS, self._wake, feed)
            self._release(feed)
            return
        if message != feed.message:
            feed.message = message
            for stream in feed.streams:
                stream.offer(feed.region.slot, message)
        if until and feed.streams:
            feed.timer = loop.call_later((until - timezone.now()).total_seconds(), self._wake, feed)
        rest = cost * (REST_FACTOR + REST_FACTOR_A_PAGE * self._pages)
        if EVERYTHING in feed.watches:
            loop.call_later(min(rest, LONGEST_REST_SECONDS), self._release, feed)
        elif RIDES in feed.watches:
            loop.call_later(rest, self._release, feed)
        else:
            self._release(feed)

    def _release(self, feed: Feed) -> None:
        feed.busy = False
        self._start(feed)


def _rendered(feed: Feed, readings: Readings) -> Rendered:
    moment, started = Moment(readings), time.thread_time()
    try:
        html = feed.region.render_if_current(moment) if feed.streams else None
    except Exception as error:
        return Rendered(error)
    message = GONE if html is None else encode(feed.region.slot, html)
    return Rendered(message, moment.next_change, time.thread_time() - started)
