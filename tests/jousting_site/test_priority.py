"""The order in which the hub renders what one change woke."""

import asyncio
from dataclasses import dataclass, field

import pytest

from jousting_site.live import hub
from jousting_site.live.stream import Stream
from tests.jousting_site.loops import run
from tournaments.core.live import Change, Pace, Region, StreamRequest


@dataclass(frozen=True)
class Bracket(Region):
    slot = "bracket"
    log: list = field(compare=False)

    def render(self, moment):
        self.log.append(self.slot)
        return ""


@dataclass(frozen=True)
class Reveal(Bracket):
    slot = "reveal"
    pace = Pace.REVEAL


async def rendered_during_a_tap(awaited):
    """What is rendered during a tap that lasts until the `awaited` region is done, and what is rendered in all."""
    site, log = hub.Hub(), []
    site.join(Stream(StreamRequest(1, "device", [Bracket(log), Reveal(log)])))
    feeds = {feed.region.slot: feed for feed in site.feeds[1].values()}
    await asyncio.gather(*(feed.task for feed in feeds.values()))
    log.clear()
    with site.priority.urgent():
        site.wake(Change(1, 1))
        tasks = {slot: feed.task for slot, feed in feeds.items()}
        await asyncio.wait_for(tasks[awaited], 30)
        meanwhile = list(log)
    await asyncio.wait_for(asyncio.gather(*tasks.values()), 30)
    return meanwhile, log


@pytest.mark.django_db
def test_a_reveal_waits_for_nothing_and_other_regions_wait_for_a_tap(monkeypatch):
    monkeypatch.setattr(hub, "GIVE_WAY_SECONDS", 3600)
    assert run(rendered_during_a_tap("reveal")) == (["reveal"], ["reveal", "bracket"])


@pytest.mark.django_db
def test_taps_that_never_end_starve_no_region(monkeypatch):
    monkeypatch.setattr(hub, "GIVE_WAY_SECONDS", 0.01)
    meanwhile, _ = run(rendered_during_a_tap("bracket"))
    assert "bracket" in meanwhile
