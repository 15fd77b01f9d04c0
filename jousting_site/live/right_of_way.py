"""Python runs one thread at a time, so work that can wait stands aside while a tap or a reveal is under way."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class RightOfWay:
    def __init__(self) -> None:
        self._holders = 0
        self._clear = asyncio.Event()
        self._clear.set()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._holders += 1
        self._clear.clear()
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._clear.set()

    async def give_way(self, until: float) -> None:
        """Wait for the way to clear, but no later than this time on the loop's clock."""
        with suppress(TimeoutError):
            async with asyncio.timeout_at(until):
                while self._holders:
                    await self._clear.wait()
