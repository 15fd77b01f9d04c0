"""A second process for long sums. Python runs one thread at a time, so on a thread they would hold up every reveal."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

Answer = TypeVar("Answer")

_room: ProcessPoolExecutor | None = None


def in_the_back_room(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """Call a function of the rules package, and wait. Outside the server, it simply runs here."""
    global _room
    if not (room := _room):
        return function(*arguments)
    if hasattr(signal, "pthread_sigmask"):
        # The room inherits this thread's mask, so Ctrl-C cannot reach it while it starts. The main thread still hears.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return room.submit(function, *arguments).result()
    except BrokenProcessPool:
        _room = _new_room()
        return function(*arguments)


@contextmanager
def back_room_open() -> Iterator[None]:
    global _room
    _room = _new_room()
    try:
        yield
    finally:
        room, _room = _room, None
        room.shutdown(cancel_futures=True)


def _new_room() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_settle_in)


def _settle_in() -> None:
    # Ctrl-C is for the server, which closes the room. If the server is killed instead, the room must not outlive it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_leave_with_the_server, daemon=True).start()


def _leave_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
