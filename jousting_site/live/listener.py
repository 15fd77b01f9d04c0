"""How a process hears of changes: its own at once, other workers' through PostgreSQL, and any others by a slow poll."""

import asyncio
import json
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

from django.db import Error, close_old_connections, connection

from jousting_site.clock import correct_future_times
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Change, Topic, changed
from tournaments.core.refusals import Refused

logger = logging.getLogger(__name__)

CHANNEL = "jousting"
POLL_SECONDS = 2.0
# Time for the news of a change that the poll has just seen to arrive by a quicker way.
GRACE_SECONDS = 0.3


class ChangeListener:
    def __init__(self, wake: Callable[[Change], None], watched: Collection[int]) -> None:
        self._wake = wake
        self._watched = watched
        self._loop = asyncio.get_running_loop()
        self._sender = secrets.token_hex(8)
        self._heard: set[tuple[int, int]] = set()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="live-listener")

    @asynccontextmanager
    async def followed(self) -> AsyncIterator[None]:
        changed.connect(self._committed)
        tasks = [asyncio.create_task(self._poll())]
        if connection.vendor == "postgresql":
            tasks.append(asyncio.create_task(self._listen()))
        try:
            yield
        finally:
            changed.disconnect(self._committed)
            for task in tasks:
                task.cancel()

    def _hear(self, change: Change) -> None:
        self._heard.add((change.campaign_id, change.tick))
        self._wake(change)

    def _committed(self, change: Change, **signal: object) -> None:
        """Runs on the thread that made the change."""
        self._loop.call_soon_threadsafe(self._hear, change)
        if connection.vendor == "postgresql":
            payload = json.dumps([self._sender, change.campaign_id, change.tick, change.topics])
            # The change is safely committed, and the other workers' polls will find it.
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, payload])

    async def _listen(self) -> None:
        import psycopg  # Only here, so that a site on SQLite never pays its memory.

        parameters = connection.get_connection_params()
        del parameters["cursor_factory"]
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(**parameters, autocommit=True) as listener:
                    await listener.execute(f"LISTEN {CHANNEL}")
                    async for notice in listener.notifies():
                        sender, campaign_id, tick, topics = json.loads(notice.payload)
                        if sender != self._sender:
                            self._hear(Change(campaign_id, tick, tuple(map(Topic, topics))))
            except psycopg.OperationalError as error:
                logger.warning("Lost PostgreSQL's notifications, and will try again: %s", error)
                await asyncio.sleep(POLL_SECONDS)

    async def _poll(self) -> None:
        """Every change counts its campaign's tick up by one, so a tick that was never heard is a missed change."""
        known: dict[int, int] = {}
        while True:
            await asyncio.sleep(POLL_SECONDS)
            watched = list(self._watched)
            try:
                ticks = await self._loop.run_in_executor(self._thread, _ticks, watched) if watched else {}
            except Error:
                continue
            await asyncio.sleep(GRACE_SECONDS)
            for campaign_id in watched:
                before, tick = known.get(campaign_id), ticks.get(campaign_id)
                if before is None or tick is None or self._missed(campaign_id, before, tick):
                    self._wake(Change(campaign_id, tick or 0))
            known = ticks
            self._heard = {(campaign, tick) for campaign, tick in self._heard if tick > known.get(campaign, tick)}

    def _missed(self, campaign_id: int, before: int, now: int) -> bool:
        return any((campaign_id, tick) not in self._heard for tick in range(before + 1, now + 1))


def _ticks(campaign_ids: list[int]) -> dict[int, int]:
    close_old_connections()
    # It is refused only if a campaign is deleted at that instant.
    with suppress(Refused):
        correct_future_times(campaign_ids)
    return dict(Campaign.objects.filter(pk__in=campaign_ids).values_list("pk", "tick"))
