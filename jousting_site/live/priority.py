"""Python runs one thread at a time, so work that can wait stands aside while a tap or a reveal is under way."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Work that takes longer than this, such as an import, is no tap, and is not waited for.
CLAIM_SECONDS = 0.06


class Priority:
    """Urgent work is begun and ended on the event loop. Any thread may wait for it."""

    def __init__(self) -> None:
        self._under_way, self._claimed_until = 0, 0.0
        self._clear = threading.Event()

    def begin(self) -> None:
        self._clear.clear()
        self._claimed_until = time.monotonic() + CLAIM_SECONDS
        self._under_way += 1

    def end(self) -> None:
        self._under_way -= 1
        if not self._under_way:
            self._clear.set()

    @contextmanager
    def urgent(self) -> Iterator[None]:
        self.begin()
        try:
            yield
        finally:
            self.end()

    def give_way(self, until: float) -> None:
        """Wait until nothing urgent is under way, but no later than this time on the monotonic clock."""
        while self._under_way and (left := min(until, self._claimed_until) - time.monotonic()) > 0:
            self._clear.wait(left)
