"""A stream read by long polling, on the real server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

from jousting_site.live import polling, stream
from tests.jousting_site.host import casts_site
from tests.wire import Device, Stream, eventually
from tournaments.core.live import StreamRequest


class Poller:
    def __init__(self, device, name="1"):
        self.device, self.name, self.regions = device, name, {}

    def ask(self):
        """The events of one answer."""
        answer = self.device.get("hall", live="", poll=self.name)
        assert answer.status_code == 200
        read = Stream(answer)
        events = list(iter(read.next_event, "closed"))
        self.regions |= read.regions
        return events

    def until(self, slot, text=""):
        eventually(lambda: self.ask() and slot in self.regions and text in self.regions[slot])


def test_polls_bring_each_change_and_end_with_the_guests_access(transactional_db, cast):
    with casts_site(WORKERS="1") as site:
        dm, wilma = Device.of(cast.dm, site.url), Poller(Device.of(cast.watcher, site.url))
        wilma.until("lists")
        assert Device(site.url, cast.campaign.pk).get("hall", live="", poll=wilma.name).status_code == 404
        dm.submit("new-bout", a=cast.aldric.pk, b=cast.brenna.pk, ruleset="chainmail")
        wilma.until("lists", "Aldric")
        dm.tap("remove-guest", cast.watcher.guest.pk, confirm="Wilma")
        eventually(lambda: wilma.ask() == ["gone"])
        assert wilma.device.get("hall", live="", poll=wilma.name).status_code == 404
    assert "Traceback" not in site.output


def test_polls_leave_room_for_taps_among_a_tunnels_200_requests():
    async def crowd():
        polls, answers = polling.Polls(Mock()), asyncio.Queue()
        pages = [stream.Stream(StreamRequest(1, "phone", [])) for _ in range(200)]
        asking = [
            asyncio.create_task(polls.answer(number, page, asyncio.Event().wait, answers.put))
            for number, page in enumerate(pages)
        ]
        await asyncio.gather(*asking[150:])
        assert not any(each.done() for each in asking[:150])
        return [answers.get_nowait().get("body") for _ in range(answers.qsize())]

    with ThreadPoolExecutor() as apart_from_playwrights_loop:
        bodies = apart_from_playwrights_loop.submit(asyncio.run, crowd()).result()
    assert bodies[1::2] == [stream.PING + polling.PAUSE] * 50
