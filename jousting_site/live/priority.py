"""Python runs one thread at a time, so work that can wait stands aside while a tap or a reveal is under way."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Priority:
    def __init__(self) -> None:
        self._under_way = 0
        self._clear = asyncio.Event()
        self._clear.set()

    @contextmanager
    def urgent(self) -> Iterator[None]:
        self._under_way += 1
        self._clear.clear()
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._clear.set()

    async def wait_for_urgent_work(self, until: float) -> None:
        """Wait until nothing urgent is under way, but no later than this time on the loop's clock."""
        with suppress(TimeoutError):
            async with asyncio.timeout_at(until):
                while self._under_way:
                    await self._clear.wait()
