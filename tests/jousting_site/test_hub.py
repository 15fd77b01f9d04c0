"""What the hub renders when something changes, and in what order."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

import pytest
from django.db import connection

from jousting_site.live import priority, rendering
from jousting_site.live.hub import Hub
from jousting_site.live.stream import Stream
from tests.jousting_site.loops import run
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Change, Pace, Region, StreamRequest

pytestmark = pytest.mark.django_db


@dataclass(frozen=True)
class Bracket(Region):
    slot, watches = "bracket", ("results",)
    draw: Callable = field(default=lambda moment, renders=count(): next(renders), compare=False)  # noqa: B008

    def render(self, moment):
        return str(self.draw(moment))


@dataclass(frozen=True)
class Reveal(Bracket):
    slot, pace, watches = "reveal", Pace.REVEAL, ("bout",)


@dataclass(frozen=True)
class Purse(Bracket):
    slot = "purse"


class Page(Stream):
    def __init__(self, hub, *regions, campaign_id=1):
        super().__init__(StreamRequest(campaign_id, 1, "device", regions))
        self.offered = asyncio.Queue()
        hub.join(self)

    def offer(self, slot, message):
        self.offered.put_nowait(slot)

    async def next(self, count=1):
        async with asyncio.timeout(30):
            return [await self.offered.get() for _ in range(count)]


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(rendering, "GIVE_WAY_SECONDS", 3600)
    monkeypatch.setattr(priority, "CLAIM_SECONDS", 3600)


async def shown_during_a_tap(awaited):
    """What is shown during a tap that lasts until so many regions are, and what is shown after it."""
    hub = Hub()
    page = Page(hub, Bracket(), Reveal())
    await page.next(2)
    with hub.priority.urgent():
        hub.wake(Change(1, 2))
        meanwhile = await page.next(awaited)
        assert page.offered.empty()
    return meanwhile, await page.next(2 - awaited)


def test_a_reveal_waits_for_nothing_and_other_regions_wait_for_a_tap(patient):
    assert run(shown_during_a_tap(1)) == (["reveal"], ["bracket"])


@pytest.mark.parametrize(("module", "limit"), [(rendering, "GIVE_WAY_SECONDS"), (priority, "CLAIM_SECONDS")])
def test_neither_endless_taps_nor_a_slow_request_starve_a_region(patient, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0.01)
    meanwhile, _ = run(shown_during_a_tap(2))
    assert "bracket" in meanwhile


def test_a_render_that_has_begun_stands_aside_before_its_next_query(patient):
    begun, tapped, log = threading.Event(), threading.Event(), []

    def draw(moment):
        begun.set()
        tapped.wait(30)
        connection.cursor().execute("SELECT 1")
        connection.close()
        log.append("bracket")

    async def tap_meanwhile():
        hub = Hub()
        page, other = Page(hub, Bracket(draw)), Page(hub, Reveal())
        await other.next()
        await asyncio.to_thread(begun.wait, 30)
        with hub.priority.urgent():
            tapped.set()
            for tick in range(2, 50):
                hub.wake(Change(1, tick, ("bout",)))
                await other.next()
            log.append("tap")
        await page.next()

    run(tap_meanwhile())
    assert log == ["tap", "bracket"]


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
