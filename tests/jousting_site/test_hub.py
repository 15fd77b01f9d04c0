"""What the hub renders when something changes, and in what order."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace

import pytest
from django.db import connection

from jousting_site.live import feeds
from jousting_site.live.hub import Hub
from jousting_site.live.stream import Stream
from tests.jousting_site.loops import run
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Change, Lane, Region, StreamRequest

pytestmark = pytest.mark.django_db


@dataclass(frozen=True)
class Bracket(Region):
    slot, watches = "bracket", ("results",)
    draw: Callable = field(default=lambda moment, renders=count(): next(renders), compare=False)  # noqa: B008

    def render(self, moment):
        return str(self.draw(moment))


@dataclass(frozen=True)
class Reveal(Bracket):
    slot, lane, watches = "reveal", Lane.REVEAL, ("bout",)


@dataclass(frozen=True)
class Purse(Bracket):
    slot = "purse"


class Page(Stream):
    def __init__(self, hub, *regions, campaign_id=1):
        super().__init__(StreamRequest(campaign_id, "device", regions))
        self.offered = asyncio.Queue()
        hub.join(self)

    def offer(self, slot, message):
        self.offered.put_nowait(slot)

    async def next(self, count=1):
        async with asyncio.timeout(30):
            return [await self.offered.get() for _ in range(count)]


def test_a_reveal_does_not_queue_behind_a_slow_region():
    begun, revealed = threading.Event(), threading.Event()

    def draw(moment):
        begun.set()
        revealed.wait(30)

    async def ride_meanwhile():
        hub = Hub()
        page = Page(hub, Bracket(draw), Reveal())
        await asyncio.to_thread(begun.wait, 30)
        shown = await page.next()
        hub.wake(Change(1, 2, ("bout",)))
        shown += await page.next()
        revealed.set()
        return shown + await page.next()

    assert run(ride_meanwhile()) == ["reveal", "reveal", "bracket"]


def test_a_burst_of_changes_costs_one_render(monkeypatch):
    monkeypatch.setattr(feeds, "LONGEST_WAIT_SECONDS", 60)
    now, renders = [0.0], count()
    monkeypatch.setattr(feeds, "time", SimpleNamespace(monotonic=lambda: now[0], thread_time=lambda: 0))

    async def change_again_and_again():
        hub = Hub()
        page = Page(hub, Bracket(lambda moment: next(renders)), Reveal())
        for tick in range(5):
            hub.wake(Change(1, tick, ("results", "bout")))
            assert await page.next() == ["reveal"]
            await asyncio.sleep(feeds.LULL_SECONDS)
        now[0] += 1
        return await page.next()

    assert run(change_again_and_again()) == ["bracket"]
    assert next(renders) == 1


def test_a_region_is_rendered_though_the_changes_never_stop(monkeypatch):
    monkeypatch.setattr(feeds, "LULL_SECONDS", 0.5)

    async def change_until_it_is_shown():
        hub = Hub()
        page = Page(hub, Bracket())
        async with asyncio.timeout(30):
            while page.offered.empty():
                hub.wake(Change(1, 0, ("bout",)))
                await asyncio.sleep(0.01)
        return await page.next()

    assert run(change_until_it_is_shown()) == ["bracket"]


def test_campaigns_take_turns_at_a_lane(monkeypatch):
    monkeypatch.setattr(feeds, "TURN_SECONDS", 0)
    drawn = []

    async def open_two():
        hub = Hub()
        busy = Page(hub, Bracket(lambda moment: drawn.append("busy")), Purse(lambda moment: drawn.append("busy")))
        quiet = Page(hub, Bracket(lambda moment: drawn.append("quiet")), campaign_id=2)
        await busy.next(2)
        await quiet.next()

    run(open_two())
    assert drawn[-1] == "busy"
    assert len(drawn) == 3


def test_a_change_during_a_render_has_it_rendered_again():
    begun, changed, renders = threading.Event(), threading.Event(), count()

    def draw(moment):
        begun.set()
        changed.wait(30)
        return next(renders)

    async def change_meanwhile():
        hub = Hub()
        page = Page(hub, Bracket(draw))
        await asyncio.to_thread(begun.wait, 30)
        hub.wake(Change(1, 2, ("results",)))
        changed.set()
        return await page.next(2)

    assert run(change_meanwhile()) == ["bracket", "bracket"]


def test_a_page_that_lists_a_region_twice_is_sent_it_once_and_can_leave():
    async def open_and_close():
        hub = Hub()
        other = Page(hub, Bracket())
        await other.next()
        page = Page(hub, Bracket(), Bracket())
        hub.leave(page)
        hub.leave(other)
        return page.offered.qsize(), hub.campaigns

    assert run(open_and_close()) == (1, {})


@pytest.mark.django_db(transaction=True)
def test_a_query_that_fails_holds_up_no_other_region(monkeypatch):
    monkeypatch.setattr(feeds, "TURN_SECONDS", 30)

    def fail(moment):
        with connection.cursor() as cursor:
            cursor.execute("SELECT * FROM nowhere")

    async def open_both():
        return await Page(Hub(), Bracket(fail), Purse(lambda moment: Campaign.objects.count())).next()

    assert run(open_both()) == ["purse"]


@pytest.mark.django_db(transaction=True)
def test_regions_share_what_they_read_only_within_one_moment():
    campaign, reads, seen = Campaign.objects.create(name="The Marches"), count(1), []

    def draw(moment):
        seen.append(moment.shared(next, reads))
        return len(seen)

    async def open_and_change():
        hub = Hub()
        first = Page(hub, Bracket(draw), campaign_id=campaign.pk)
        await first.next()
        await Page(hub, Reveal(draw), campaign_id=campaign.pk).next()
        Campaign.objects.update(tick=2)
        hub.wake(Change(campaign.pk, 2, ("results",)))
        await first.next()
        # No word of this one has come yet.
        Campaign.objects.update(tick=3)
        await Page(hub, Purse(draw), campaign_id=campaign.pk).next()

    run(open_and_change())
    assert seen == [1, 1, 2, 3]


@pytest.mark.django_db(transaction=True)
def test_a_reading_lasts_until_a_change_that_it_watches_or_one_that_was_missed():
    campaign, reads, seen = Campaign.objects.create(name="The Marches", tick=1), count(1), []

    def draw(moment):
        seen.append(moment.shared(next, reads, watches=["bout"]))
        return len(seen)

    async def open_and_change():
        hub = Hub()
        page = Page(hub, Bracket(draw), campaign_id=campaign.pk)
        await page.next()
        for tick, topics in {2: ("results",), 3: ("results", "bout"), 4: (), 6: ("results",)}.items():
            Campaign.objects.update(tick=tick)
            hub.wake(Change(campaign.pk, tick, topics))
            await page.next()

    run(open_and_change())
    assert seen == [1, 1, 2, 3, 4]
