"""This process's open pages, campaign by campaign, and all that runs for as long as the server does."""

import asyncio
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import FrameType

from jousting_site.live.feeds import CampaignFeeds
from jousting_site.live.listener import ChangeListener
from jousting_site.live.stream import Receive, Send, Stream
from jousting_site.worker import Worker
from tournaments.core.live import Change, Lane
from tournaments.core.solver import solver_running

# They only wait for the solver, and a small draft's forecast should not queue behind a large one's.
SLOW_RENDERS_AT_ONCE = 3


class Hub:
    def __init__(self) -> None:
        self.campaigns: dict[int, CampaignFeeds] = {}
        self.streams_by_device: Counter[str] = Counter()
        self._threads = {
            lane: ThreadPoolExecutor(SLOW_RENDERS_AT_ONCE if lane == Lane.SLOW else 1, f"live-{lane.name}")
            for lane in Lane
        }

    async def live_for(self, receive: Receive, send: Send) -> None:
        """Follow the ASGI lifespan: listen for changes from start-up until shutdown."""
        await receive()
        self._end_streams_on(signal.SIGINT)
        self._end_streams_on(signal.SIGTERM)
        with solver_running(), Worker().started():
            async with ChangeListener(self.wake, self.campaigns).followed():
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
        for campaign in self.campaigns.values():
            for feed in campaign.feeds.values():
                for stream in feed.streams:
                    stream.end()

    def join(self, stream: Stream) -> None:
        self.streams_by_device[stream.device] += 1
        self.campaigns.setdefault(stream.campaign_id, CampaignFeeds(stream.campaign_id, self._threads)).join(stream)

    def leave(self, stream: Stream) -> None:
        self.streams_by_device -= Counter([stream.device])
        campaign = self.campaigns[stream.campaign_id]
        campaign.leave(stream)
        if not campaign.feeds:
            del self.campaigns[stream.campaign_id]

    def wake(self, change: Change) -> None:
        if campaign := self.campaigns.get(change.campaign_id):
            campaign.hear(change)
