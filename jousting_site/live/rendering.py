"""The threads that render regions, and the order in which they share the interpreter."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import close_old_connections, connection

from jousting_site.live.priority import Priority
from tournaments.core.live import Pace

Result = TypeVar("Result")

# They only wait for the solver, and a small draft's forecast should not queue behind a large one's.
SLOW_RENDERS_AT_ONCE = 3
# The longest that a region which is no reveal waits for taps and reveals to finish.
GIVE_WAY_SECONDS = 0.3
# A reveal keeps its priority this much longer, while it is written to its streams.
SENDING_SECONDS = 0.002


class Renderers:
    """A thread to each pace, so that a reveal never queues behind a bracket or the odds."""

    def __init__(self, priority: Priority) -> None:
        self._priority = priority
        at_once = dict.fromkeys(Pace, 1) | {Pace.SLOW: SLOW_RENDERS_AT_ONCE}
        self._threads = {pace: ThreadPoolExecutor(at_once[pace], f"live-{pace.name}") for pace in Pace}

    def run(self, pace: Pace, render: Callable[[], Result]) -> "asyncio.Future[Result]":
        loop = asyncio.get_running_loop()
        if pace != Pace.REVEAL:
            return loop.run_in_executor(self._threads[pace], self._giving_way, render)
        self._priority.begin()
        rendered = loop.run_in_executor(self._threads[pace], _connected, render)
        rendered.add_done_callback(lambda _: loop.call_later(SENDING_SECONDS, self._priority.end))
        return rendered

    def _giving_way(self, render: Callable[[], Result]) -> Result:
        """It stands aside before it starts, and again before each query."""
        patience = time.monotonic() + GIVE_WAY_SECONDS

        def in_turn(execute: Callable[..., Any], *query: Any) -> Any:
            self._priority.give_way(patience)
            return execute(*query)

        self._priority.give_way(patience)
        with connection.execute_wrapper(in_turn):
            return _connected(render)


def _connected(render: Callable[[], Result]) -> Result:
    close_old_connections()
    return render()
