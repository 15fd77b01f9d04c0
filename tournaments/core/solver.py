"""A second process for the odds. Python runs one thread at a time, so in the server they would hold up every reveal.

A manager's process gives each thread that asks a thread of its own, so a small question never waits for a large one.
A pool would need a process for each, with its own numpy and without the tables that the others have solved.
"""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.managers import BaseManager
from typing import Any, TypeVar

Answer = TypeVar("Answer")

_solver: "_Solver | None" = None
_aside: "_Solver | None" = None
_aside_turn = threading.Lock()


def solve(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """Call a function of the rules package, and wait. Outside the server, it simply runs here."""
    return solver.ask(function, *arguments) if (solver := _solver) else function(*arguments)


def solve_aside(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """As `solve`, for a question that no bout waits on. These take turns in a third process, which yields to both."""
    with _aside_turn:
        return aside.ask(function, *arguments) if (aside := _aside) else function(*arguments)


def is_busy_aside() -> bool:
    return _aside_turn.locked()


@contextmanager
def solver_running() -> Iterator[None]:
    global _solver, _aside
    solver, aside = _solver, _aside = _Solver(niceness=10), _Solver(niceness=19)
    try:
        yield
    finally:
        _solver = _aside = None
        solver.stop()
        aside.stop()


class _Desk:
    def answer(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        return function(*arguments)


class _Process(BaseManager):
    desk: Callable[[], _Desk]


_Process.register("desk", _Desk)


class _Solver:
    """The server's end. The process starts with the first question, and again after it has died."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._starting = threading.Lock()
        self._desk: _Desk | None = None

    def ask(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        desk = None
        try:
            with self._starting:
                desk = self._desk = self._desk or self._start()
            return desk.answer(function, *arguments)
        except (EOFError, OSError):
            if desk is self._desk:
                self.stop()
        return function(*arguments)

    def stop(self) -> None:
        with self._starting:
            if self._desk:
                self._process.shutdown()
                self._desk = None

    def _start(self) -> _Desk:
        self._process = _Process(ctx=multiprocessing.get_context("spawn"))
        with ThreadPoolExecutor(initializer=_block_ctrl_c) as thread:
            thread.submit(self._process.start, _settle_in, (self._niceness,)).result()
        return self._process.desk()


def _block_ctrl_c() -> None:
    """A process inherits the mask of the thread that starts it, and is then safe from Ctrl-C while it starts."""
    if sys.platform != "win32":
        # Starting the tracker clears the mask, so that comes first.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _settle_in(niceness: int) -> None:
    # Ctrl-C is for the server, which stops this process in its turn.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    # Python's own way out would abort a thread that is inside HiGHS, with a complaint in the DM's window.
    atexit.register(os._exit, 0)
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
