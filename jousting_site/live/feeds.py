"""The regions that one campaign's open pages watch. Each is rendered once, for everyone who watches it."""

import asyncio
import logging
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from jousting_site.live.rendering import Renderers
from jousting_site.live.stream import GONE, Stream, encode
from tournaments.campaigns.topics import EVERYTHING, RIDES
from tournaments.core.live import Change, Moment, Pace, Readings, Region, Topic

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
# A region that every ride wakes rests this many times as long as it took, so that it cannot crowd out the reveals.
REST_FACTOR = 25
# The limit for one that every action wakes, since it shows what a tap has done.
LONGEST_REST_SECONDS = 1.0


@dataclass(eq=False)
class Feed:
    region: Region
    watches: frozenset[Topic]
    streams: set[Stream] = field(default_factory=set)
    message: bytes | None = None
    # Empty unless it has been woken since its last render began. It then holds the readings of that time, which later
    # changes to other things do not outdate. A list, because the loop and a thread can each change one in one step.
    woken: list[Readings] = field(default_factory=list)
    # It is waiting for its thread, rendering or resting.
    busy: bool = False
    timer: asyncio.TimerHandle | None = None


class Rendered(NamedTuple):
    message: bytes
    # When time alone will next change it.
    until: datetime | None
    processor_seconds: float


class CampaignFeeds:
    def __init__(self, renderers: Renderers) -> None:
        self.feeds: dict[Region, Feed] = {}
        self._renderers = renderers
        self._watching: dict[Topic, dict[Feed, None]] = defaultdict(dict)
        # What has been read since the latest change, and the tick of that change.
        self._readings: Readings = {}
        self._tick = 0

    def join(self, stream: Stream) -> None:
        if stream.tick > self._tick:
            # Its page has seen a change of which no word has come yet.
            self._readings, self._tick = {}, stream.tick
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
        self._readings, self._tick = {}, max(self._tick, change.tick)
        watching = (feed for topic in (*change.topics, EVERYTHING) for feed in self._watching.get(topic, ()))
        touched = dict.fromkeys(watching if change.topics else self.feeds.values())
        # Reveals first, so that the others find them under way.
        for feed in sorted(touched, key=lambda feed: feed.region.pace != Pace.REVEAL):
            self._wake(feed, is_news=True)

    def _wake(self, feed: Feed, *, is_news: bool = False) -> None:
        feed.woken[:] = [self._readings]
        self._start(feed, is_news=is_news)

    def _start(self, feed: Feed, *, is_news: bool) -> None:
        if feed.woken and feed.streams and not feed.busy:
            feed.busy = True
            # Nobody is waiting to the millisecond for a scene to end, or for a page that they have just been sent.
            pace = Pace.RIDE if feed.region.pace == Pace.REVEAL and not is_news else feed.region.pace
            self._renderers.run(pace, partial(self._render, feed)).add_done_callback(partial(self._deliver, feed))

    def _render(self, feed: Feed) -> Rendered:
        """Runs on a renderer's thread. A change that comes once it has begun has the region rendered again."""
        moment, started = Moment(feed.woken.pop()), time.thread_time()
        html = feed.region.render_if_current(moment) if feed.streams else None
        message = GONE if html is None else encode(feed.region.slot, html)
        return Rendered(message, moment.next_change, time.thread_time() - started)

    def _deliver(self, feed: Feed, render: "asyncio.Future[Rendered]") -> None:
        loop = asyncio.get_running_loop()
        if feed.timer:
            feed.timer.cancel()
        if error := render.exception():
            outage = isinstance(error, OperationalError | InterfaceError)
            logger.error("Could not render %s: %s", feed.region.slot, error, exc_info=None if outage else error)
            feed.timer = loop.call_later(RETRY_SECONDS, self._wake, feed)
            self._release(feed)
            return
        message, until, cost = render.result()
        if message != feed.message:
            feed.message = message
            for stream in feed.streams:
                stream.offer(feed.region.slot, message)
        if until and feed.streams:
            feed.timer = loop.call_later((until - timezone.now()).total_seconds(), self._wake, feed)
        if EVERYTHING in feed.watches:
            loop.call_later(min(cost * REST_FACTOR, LONGEST_REST_SECONDS), self._release, feed)
        elif RIDES in feed.watches:
            loop.call_later(cost * REST_FACTOR, self._release, feed)
        else:
            self._release(feed)

    def _release(self, feed: Feed) -> None:
        feed.busy = False
        self._start(feed, is_news=True)
